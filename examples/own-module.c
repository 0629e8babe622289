/* A module of your own, with a service, a store, two kinds of parameter and a custom command. It keeps named
 * stocks, to which a batch system can add without giving up its threads. docs/writing-a-module.md explains
 * it. Prints:
 *   tick 1: 3000 gold, carts: 1
 *   tick 2: 6000 gold, carts: 2
 *   tick 3: 2000 gold, carts: 4
 *   tick 1: 3000 gold, carts: 1
 */
#include <keel/game.h>
#include <stdio.h>
#include <string.h>

/* ---- What the module's header would hold */

extern const keel_module stockpile_module;

/* (stock, "gold", name): how much there is. */
#define KEEL_PARAMETER_stock(stock, name) KEEL_PARAMETER(const uint64_t *, name, "stock", NULL, NULL, stock)

/* (deposit, "gold", name): starts at zero, and what the system adds to it joins the stock afterwards. */
#define KEEL_PARAMETER_deposit(stock, name) KEEL_PARAMETER(uint64_t *, name, "deposit", NULL, NULL, stock)

/* If the stock covers the price when the command is applied, the price is taken and the buyer is Paid. */
KEEL_COMMAND(Purchase, (keel_string, stock), (uint64_t, price), (keel_entity, buyer),
             named("stockpile.Purchase"));
KEEL_TAG(Paid, named("stockpile.Paid"));

/* ---- The module */

typedef struct Stock {
    const char *name;
    uint64_t amount;
    struct Stock *next;
} Stock;

typedef struct Stockpile {
    Stock *first; /* by name */
} Stockpile;
KEEL_SERVICE(Stockpile);

static Stock *find_stock(const Stockpile *stockpile, const char *name)
{
    Stock *stock = stockpile->first;
    while (stock && strcmp(stock->name, name) != 0)
        stock = stock->next;
    return stock;
}

/* In the order of their names, and without the empty ones, so that the hash does not depend on which systems
 * name a stock: a build that draws must agree with one that does not. */
static void write_stocks(const void *service, keel_section *section)
{
    const Stockpile *stockpile = service;
    for (const Stock *stock = stockpile->first; stock; stock = stock->next)
        if (stock->amount > 0)
            keel_write_record(section, stock->name, uint64_t, &stock->amount, 1);
}

/* A save may come from a build with other stocks. One that this build lacks is dropped. */
static bool read_stocks(void *service, keel_section *section)
{
    const Stockpile *stockpile = service;
    for (Stock *stock = stockpile->first; stock; stock = stock->next)
        stock->amount = 0;

    for (keel_record record; keel_section_next(section, &record);) {
        if (record.count != 1 || keel_type_key(record.type) != keel_type_key(KEEL_TYPE(uint64_t)))
            return keel_section_fail(section, KEEL_ERROR_FORMAT, "%s is not an amount", record.label);
        Stock *stock = find_stock(stockpile, record.label);
        if (stock)
            stock->amount = *(const uint64_t *)record.values;
    }
    return true;
}

/* Declares the access, and makes the stock if no parameter has named it yet. NULL, with a report, on failure.
 */
static Stock *claim_stock(keel_binding *binding, Stockpile *stockpile, const char *name,
                          keel_access_mode mode)
{
    if (!name || !*name) {
        keel_binding_fail(binding, KEEL_ERROR_ARGUMENT, "give the stock a name, such as \"gold\"");
        return NULL;
    }
    if (!keel_binding_access(binding, mode, "stock", name))
        return NULL;

    Stock **place = &stockpile->first;
    while (*place && strcmp((*place)->name, name) < 0)
        place = &(*place)->next;
    if (*place && strcmp((*place)->name, name) == 0)
        return *place;

    Stock *stock = keel_binding_allocate(binding, sizeof(Stock), _Alignof(Stock));
    if (stock) {
        *stock = (Stock){.name = name, .next = *place};
        *place = stock;
    }
    return stock;
}

static bool bind_stock(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    Stock *stock = claim_stock(binding, service, parameter->text, KEEL_ACCESS_READ);
    *argument = stock ? &stock->amount : NULL;
    return stock != NULL;
}

/* One for each lane, so threads share nothing while the system runs. The system sees its first member. */
typedef struct Deposit {
    _Alignas(64) uint64_t amount;
    Stock *stock;
} Deposit;

static bool bind_deposit(keel_binding *binding, const keel_parameter *parameter, void *service,
                         void **argument)
{
    Stock *stock = claim_stock(binding, service, parameter->text, KEEL_ACCESS_APPEND);
    Deposit *deposit = stock ? keel_binding_allocate(binding, sizeof(Deposit), _Alignof(Deposit)) : NULL;
    if (!deposit)
        return false;
    deposit->stock = stock;
    *argument = deposit;
    return true;
}

static void end_deposit(void *argument)
{
    Deposit *deposit = argument;
    deposit->stock->amount += deposit->amount;
    deposit->amount = 0;
}

static const keel_parameter_kind stock_kind = {
    .name = "stock",
    .service = KEEL_TYPE(Stockpile),
    .bind = bind_stock,
};

static const keel_parameter_kind deposit_kind = {
    .name = "deposit",
    .service = KEEL_TYPE(Stockpile),
    .per_lane = true,
    .bind = bind_deposit,
    .end = end_deposit,
};

static void apply_purchase(keel_game *game, const void *payload)
{
    const Purchase *purchase = payload;
    keel_world *world = keel_game_world(game);
    Stock *stock = find_stock(keel_service(game, Stockpile), purchase->stock.text);
    if (!stock)
        keel_game_drop_command(game, purchase->buyer, KEEL_ERROR_NOT_FOUND, "no system names that stock");
    else if (!keel_alive(world, purchase->buyer))
        keel_game_drop_command(game, purchase->buyer, KEEL_ERROR_DEAD, "the buyer is dead");
    else if (stock->amount >= purchase->price && keel_add(world, purchase->buyer, Paid))
        stock->amount -= purchase->price;
}

static void install_stockpile(keel_builder *builder)
{
    keel_add_module(builder, keel_commands_module);
    keel_add_service(builder, Stockpile, .size = sizeof(Stockpile), .store = {write_stocks, read_stocks});
    keel_builder_add_parameter_kind(builder, &stock_kind);
    keel_builder_add_parameter_kind(builder, &deposit_kind);
    keel_add_command(builder, Purchase, apply_purchase);
    keel_register_component(builder, Paid);
}

const keel_module stockpile_module = {.name = "stockpile", .install = install_stockpile};

/* ---- A game that uses it */

KEEL_COMPONENT(Miner, (uint32_t, yield));
KEEL_TAG(Cart);
KEEL_QUERY(Miners, (read, Miner, miner));
KEEL_QUERY(CartsOnOrder, (with, Cart), (without, Paid));
KEEL_QUERY(CartsBought, (with, Cart), (with, Paid));

KEEL_SYSTEM(settle, (world, world))
{
    keel_spawn_many(world, NULL, 10000, KEEL_VALUE(Miner, 1));
    keel_spawn_many(world, NULL, 5, KEEL_DEFAULT(Cart));
}

KEEL_SYSTEM(mine, (batch, Miners, batch), (deposit, "gold", gold))
{
    KEEL_ROWS(i, batch)
        *gold += batch.miner.yield[i];
}

KEEL_SYSTEM(buy, (batch, CartsOnOrder, batch), (commands, commands))
{
    KEEL_ROWS(i, batch)
        keel_cmd_custom(commands, Purchase, KEEL_STRING("gold"), 7000, batch.entities[i]);
}

KEEL_SYSTEM(show, (stock, "gold", gold), (query, CartsBought, carts), (time, time))
{
    printf("tick %d: %d gold, carts: %d\n", (int)time->tick, (int)*gold, (int)keel_query_count(carts));
}

int main(void)
{
    keel_builder *builder = keel_builder_create(&(keel_game_desc){.threads = 4});
    keel_add_module(builder, keel_core_module);
    keel_add_module(builder, stockpile_module);
    keel_add_system(builder, KEEL_STARTUP, settle);
    keel_add_system(builder, KEEL_UPDATE, mine);
    keel_add_system(builder, KEEL_UPDATE, buy);
    keel_add_system(builder, KEEL_RENDER, show);

    keel_game *game = keel_builder_finish(builder);
    keel_bytes save = {0};
    bool ok = game && keel_game_start(game) && keel_game_update(game) && keel_game_render(game) &&
              keel_game_save_bytes(game, &save);
    for (int tick = 2; tick <= 3; tick++)
        ok = ok && keel_game_update(game) && keel_game_render(game);

    /* The gold comes back with everything else. */
    ok = ok && keel_game_load_bytes(game, save.data, save.size, NULL) && keel_game_render(game);

    keel_bytes_destroy(&save);
    keel_game_destroy(game);
    return ok ? 0 : 1;
}
