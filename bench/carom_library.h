/* carom as a contender, and as the tool that the workloads make their inputs with. */
#ifndef BENCH_CAROM_LIBRARY_H
#define BENCH_CAROM_LIBRARY_H

#include "library.h"

#include "carom/carom.h"

#include <stdexcept>

const Library &carom_on_one_thread();
/* Enters only the problems whose calls take a context. */
const Library &carom_on_two_threads();

inline void check(carom_status status)
{
    if (status) throw std::runtime_error(carom_last_error());
}

template <auto destroy> struct Destroy {
    template <class Object> void operator()(Object *object) const { destroy(object); }
};
template <class Object, auto destroy> using Owned = std::unique_ptr<Object, Destroy<destroy>>;
using Shape = Owned<carom_shape, carom_shape_release>;

/* A result list that frees itself. Runs reuse its memory, as the peers' trials reuse theirs. */
template <class Plain> struct List : Plain {
    List() : Plain{} {}
    List(const List &) = delete;
    List &operator=(const List &) = delete;
    ~List() { carom_free(this->items); }
};

Shape make_shape(const Mesh &mesh, carom_context *context = nullptr);

#endif
