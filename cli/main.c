#include "program.h"

int main(int argc, char **argv)
{
    return run_program(argv + (argc > 0));
}
