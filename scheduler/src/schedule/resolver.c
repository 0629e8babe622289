/* Asks the provider for each system's arguments, and gathers the keys that each system uses. */
#include "schedule/scheduler.h"

#include <string.h>

struct keel_resolver {
    keel_scheduler *scheduler;
    arena *scratch;
    map keys;
    system_record *system;
    size_t parameter;
    bool refused;
};

static bool lacks_memory(const keel_resolver *resolver)
{
    return resolver->scratch->exhausted || resolver->scheduler->plan_memory.exhausted;
}

static key_record *intern_key(keel_resolver *resolver, uint64_t key)
{
    key_record *record = ks_map_find(&resolver->keys, key);
    if (record)
        return record;
    record = ARENA_NEW(&resolver->scheduler->plan_memory, key_record, 1);
    if (!record || !ks_map_put(&resolver->keys, resolver->scratch, key, record))
        return NULL;
    record->key = key;
    record->index = resolver->scheduler->key_count++;
    return record;
}

static bool add_use(keel_resolver *resolver, keel_access access)
{
    arena *memory = &resolver->scheduler->plan_memory;
    key_record *key = intern_key(resolver, access.key);
    if (!key)
        return false;
    if (access.name && !key->name)
        key->name = ks_arena_text(memory, access.name, strlen(access.name));
    key_use use = {key, access.writes};
    return ARRAY_PUSH(memory, resolver->system->uses, use) && !lacks_memory(resolver);
}

static bool resolve_parameter(keel_resolver *resolver, size_t parameter)
{
    const keel_provider *provider = &resolver->scheduler->provider;
    system_record *system = resolver->system;
    resolver->parameter = parameter;
    resolver->refused = false;
    system->arguments[parameter] = NULL;
    bool resolved = provider->resolve(resolver, system->parameters[parameter], &system->arguments[parameter],
                                      provider->context);
    if (!resolved && !resolver->refused && !lacks_memory(resolver))
        keel_resolver_fail(resolver, NULL);
    return resolved && !resolver->refused;
}

static bool resolve_system(keel_resolver *resolver, system_record *system)
{
    resolver->system = system;
    /* An earlier `prepare` that failed may have left some. */
    memset(&system->uses, 0, sizeof system->uses);
    bool valid = true;
    for (size_t i = 0; i < system->access_count; i++)
        valid &= add_use(resolver, system->access[i]);
    for (size_t i = 0; i < system->parameter_count && !lacks_memory(resolver); i++)
        valid &= resolve_parameter(resolver, i);
    return valid;
}

bool ks_resolve(keel_scheduler *scheduler, arena *scratch)
{
    keel_resolver resolver = {.scheduler = scheduler, .scratch = scratch};
    scheduler->key_count = 0;
    bool valid = true;
    for (size_t stage = 0; stage < scheduler->stages.count; stage++) {
        const stage_record *record = &scheduler->stages.items[stage];
        for (size_t i = 0; i < record->systems.count && !lacks_memory(&resolver); i++)
            valid &= resolve_system(&resolver, record->systems.items[i]);
    }
    return valid && !lacks_memory(&resolver);
}

static bool check_resolver(const keel_resolver *resolver, const char *call)
{
    if (!resolver)
        ks_fail(NULL, KEEL_SCHEDULER_ERROR_ARGUMENT, "%s: the resolver is NULL", call);
    return resolver != NULL;
}

const char *keel_resolver_system(const keel_resolver *resolver)
{
    return check_resolver(resolver, __func__) ? resolver->system->symbol->name : NULL;
}

bool keel_resolver_access(keel_resolver *resolver, keel_access access)
{
    return check_resolver(resolver, __func__) && add_use(resolver, access);
}

bool keel_resolver_fail(keel_resolver *resolver, const char *reason)
{
    if (!check_resolver(resolver, __func__))
        return false;
    resolver->refused = true;
    return ks_fail(&resolver->scheduler->on_error, KEEL_SCHEDULER_ERROR_PARAMETER,
                   "system '%s', parameter %zu: %s", resolver->system->symbol->name, resolver->parameter + 1,
                   reason ? reason : "the provider refused it");
}
