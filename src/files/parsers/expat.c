#include "files/parsers/parsers.h"

#include <expat.h>

struct xml_parser {
    XML_Parser expat;
    xml_handlers handlers;
    carom_status status; /* Expat may still call a handler or two after it has been stopped. */
};

#define HANDLE(parser, call)                                                                       \
    if ((parser)->status == CAROM_OK && ((parser)->status = (call)) != CAROM_OK)                   \
    XML_StopParser((parser)->expat, XML_FALSE)

static void on_start(void *user, const char *name, const char **attributes)
{
    xml_parser *own = user;
    HANDLE(own, own->handlers.start(own->handlers.user, name, attributes));
}

static void on_text(void *user, const char *text, int length)
{
    xml_parser *own = user;
    HANDLE(own, own->handlers.text(own->handlers.user, (span){text, (size_t)length}));
}

static void on_end(void *user, const char *name)
{
    (void)name;
    xml_parser *own = user;
    HANDLE(own, own->handlers.end(own->handlers.user));
}

/* NOLINTNEXTLINE(readability-function-size): expat chose the parameters. */
static void on_entity(void *user, const char *name, int is_parameter, const char *value, int length,
                      const char *base, const char *system, const char *public,
                      const char *notation)
{
    (void)name, (void)is_parameter, (void)length, (void)base, (void)system, (void)public,
        (void)notation;
    xml_parser *own = user;
    HANDLE(own, own->handlers.entity(own->handlers.user, !value));
}

static void on_skipped(void *user, const char *name, int is_parameter)
{
    (void)is_parameter;
    xml_parser *own = user;
    HANDLE(own, UNDEFINED_ENTITY(name));
}

static carom_status no_memory(void)
{
    return FAIL(CAROM_OUT_OF_MEMORY, "out of memory: no room to parse XML");
}

carom_status crm_xml_open(xml_handlers handlers, xml_parser **parser)
{
    TRY(ALLOCATE(*parser, 1));
    XML_Parser expat = XML_ParserCreate("UTF-8");
    **parser = (xml_parser){expat, handlers, CAROM_OK};
    if (!expat) return no_memory();
    XML_SetUserData(expat, *parser);
    XML_SetElementHandler(expat, on_start, on_end);
    XML_SetCharacterDataHandler(expat, on_text);
    XML_SetEntityDeclHandler(expat, on_entity);
    XML_SetSkippedEntityHandler(expat, on_skipped);
    return CAROM_OK;
}

carom_status crm_xml_feed(xml_parser *parser, span piece, bool last)
{
    if (XML_Parse(parser->expat, piece.start, (int)piece.length, last) == XML_STATUS_OK ||
        parser->status != CAROM_OK)
        return parser->status;
    const enum XML_Error error = XML_GetErrorCode(parser->expat);
    return error == XML_ERROR_NO_MEMORY ? no_memory()
                                        : FAIL(CAROM_BAD_FILE, "%s", XML_ErrorString(error));
}

size_t crm_xml_line(const xml_parser *parser)
{
    return XML_GetCurrentLineNumber(parser->expat);
}

void crm_xml_close(xml_parser *parser)
{
    if (parser && parser->expat) XML_ParserFree(parser->expat);
    carom_free(parser);
}
