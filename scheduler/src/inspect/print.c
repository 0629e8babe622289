/* Printing the plan, as text or for Graphviz, and what that has in common with printing a trace. */
#include "schedule/scheduler.h"

#include <keel/scheduler/inspect.h>

#include <inttypes.h>

bool ks_check_file(const keel_scheduler *scheduler, FILE *file, const char *call)
{
    return ks_check_inspectable(scheduler, call) &&
           (file ||
            ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_ARGUMENT, "%s: the file is NULL", call));
}

bool ks_check_written(const keel_scheduler *scheduler, FILE *file, const char *call)
{
    return (fflush(file) == 0 && !ferror(file)) ||
           ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_FILE,
                   "%s: the file could not be written; check that it is open for writing and has room", call);
}

void ks_print_escaped(FILE *file, const char *text, bool as_json)
{
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (*next == '"' || *next == '\\')
            fprintf(file, "\\%c", *next);
        else if (*next < ' ' && as_json)
            fprintf(file, "\\u%04x", *next);
        else
            fputc(*next, file);
    }
}

static void print_name(FILE *file, const char *name, keel_plan_format format)
{
    if (format == KEEL_PLAN_DOT)
        ks_print_escaped(file, name, false);
    else
        fputs(name, file);
}

static void print_node_name(FILE *file, const plan_node *node, keel_plan_format format)
{
    if (!node->system)
        fputs(node->ends_set ? "end of " : "start of ", file);
    print_name(file, node->symbol->name, format);
}

static void print_node(FILE *file, const plan_node *node, keel_plan_format format)
{
    print_node_name(file, node, format);
    const system_record *system = node->system;
    if (!system)
        return;
    if (system->calling_thread)
        fputs(system->exclusive ? " [exclusive]" : " [calling thread]", file);
    if (system->condition.holds)
        fputs(" [conditional]", file);
    if (!system->enabled)
        fputs(" [disabled]", file);
}

static void print_reason(FILE *file, edge_reason reason, keel_plan_format format)
{
    if (!reason.key)
        fputs(reason.constraint ? "order" : "exclusive", file);
    else if (reason.key->name)
        print_name(file, reason.key->name, format);
    else
        fprintf(file, "key %" PRIu64, reason.key->key);
}

static void print_text_stage(FILE *file, const stage_record *stage)
{
    const stage_plan *plan = &stage->plan;
    fprintf(file, "stage %s\n", stage->name);
    for (uint32_t node = 0; node < plan->node_count; node++) {
        fputs("  ", file);
        print_node(file, &plan->nodes[node], KEEL_PLAN_TEXT);
        size_t first = plan->predecessors.first[node];
        for (size_t i = first; i < plan->predecessors.first[node + 1]; i++) {
            fputs(i == first ? " waits for " : ", ", file);
            print_node_name(file, &plan->nodes[plan->predecessors.nodes[i]], KEEL_PLAN_TEXT);
            fputs(" (", file);
            print_reason(file, plan->reasons[i], KEEL_PLAN_TEXT);
            fputc(')', file);
        }
        fputc('\n', file);
    }
}

static void print_dot_stage(FILE *file, const stage_record *stage, size_t number)
{
    const stage_plan *plan = &stage->plan;
    fprintf(file, "  subgraph cluster_%zu {\n    label=\"", number);
    print_name(file, stage->name, KEEL_PLAN_DOT);
    fputs("\";\n", file);
    for (uint32_t node = 0; node < plan->node_count; node++) {
        fprintf(file, "    n%zu_%" PRIu32 " [label=\"", number, node);
        print_node(file, &plan->nodes[node], KEEL_PLAN_DOT);
        fprintf(file, "\", shape=%s];\n", plan->nodes[node].system ? "box" : "plaintext");
        for (size_t i = plan->predecessors.first[node]; i < plan->predecessors.first[node + 1]; i++) {
            fprintf(file, "    n%zu_%" PRIu32 " -> n%zu_%" PRIu32, number, plan->predecessors.nodes[i],
                    number, node);
            if (!plan->reasons[i].constraint) {
                fputs(" [style=dashed, label=\"", file);
                print_reason(file, plan->reasons[i], KEEL_PLAN_DOT);
                fputs("\"]", file);
            }
            fputs(";\n", file);
        }
    }
    fputs("  }\n", file);
}

bool keel_scheduler_print_plan(const keel_scheduler *scheduler, keel_plan_format format, FILE *file)
{
    if (!ks_check_file(scheduler, file, __func__))
        return false;
    if (format == KEEL_PLAN_TEXT) {
        for (size_t i = 0; i < scheduler->stages.count; i++)
            print_text_stage(file, &scheduler->stages.items[i]);
    } else if (format == KEEL_PLAN_DOT) {
        fputs("digraph plan {\n", file);
        for (size_t i = 0; i < scheduler->stages.count; i++)
            print_dot_stage(file, &scheduler->stages.items[i], i + 1);
        fputs("}\n", file);
    } else {
        return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_ARGUMENT,
                       "%s: there is no format %d; use KEEL_PLAN_TEXT or KEEL_PLAN_DOT", __func__,
                       (int)format);
    }
    return ks_check_written(scheduler, file, __func__);
}
