/* Events for confirmed readers. A prediction's events wait at the end of their feed, from where they are
 * released when the tick is confirmed, or retracted when it runs again. None of this is state. */
#include "event.h"

#include <keel/modules/sync_test.h>

static event_prediction *latest_prediction(const event_channel *channel)
{
    return channel->predictions.count ? &channel->predictions.items[channel->predictions.count - 1] : NULL;
}

bool kg_event_publish_confirmed(const keel_event_hub *hub, keel_call *call, event_channel *channel,
                                const void *events, size_t count, bool is_repeat)
{
    event_feed *feed = &channel->confirmed;
    uint64_t tick = keel_game_tick(hub->game);
    bool withholds = hub->predicts && (tick > hub->confirmed_tick || (feed->withheld && !is_repeat));
    if ((is_repeat && !withholds) || keel_sync_test_checking(hub->game))
        return true;
    if (withholds && !array_reserve(hub->allocator, &channel->predictions, 1))
        return kg_event_out_of_memory(hub, call, channel->type);
    if (!kg_event_queue_append(hub, call, &feed->queue, events, count))
        return false;
    kg_event_queue_keep(&feed->queue, channel->capacity);

    if (!withholds) {
        feed->sent += count;
        return true;
    }
    if (!channel->predictions.count || latest_prediction(channel)->tick < tick)
        array_append(&channel->predictions, ((event_prediction){tick, 0}));
    latest_prediction(channel)->count += count;
    feed->withheld += count;
    return true;
}

static void retract_from(const keel_event_hub *hub, uint64_t tick)
{
    ARRAY_EACH(each, hub->channels) {
        event_channel *channel = *each;
        for (; channel->predictions.count && latest_prediction(channel)->tick >= tick;
             channel->predictions.count--) {
            kg_event_queue_retract(&channel->confirmed.queue, latest_prediction(channel)->count);
            channel->confirmed.withheld -= latest_prediction(channel)->count;
        }
    }
}

void kg_events_retract_predictions(keel_event_hub *hub)
{
    if (!hub->predicts || keel_sync_test_checking(hub->game))
        return;
    uint64_t tick = keel_game_tick(hub->game);
    retract_from(hub, tick);
    if (tick <= hub->confirmed_tick && !keel_game_resimulating(hub->game))
        hub->confirmed_tick = tick - 1;
}

bool keel_game_predict_events(keel_game *game)
{
    if (!keel_game_check_exclusive(game, "predict events"))
        return false;
    keel_event_hub *hub = keel_service(game, keel_event_hub);
    if (hub) {
        retract_from(hub, 0);
        hub->predicts = true;
        hub->confirmed_tick = keel_game_tick(game);
    }
    return true;
}

static void release_up_to(event_channel *channel, uint64_t tick)
{
    size_t kept = 0;
    ARRAY_EACH(prediction, channel->predictions) {
        if (prediction->tick > tick) {
            channel->predictions.items[kept++] = *prediction;
            continue;
        }
        channel->confirmed.withheld -= prediction->count;
        channel->confirmed.sent += prediction->count;
    }
    channel->predictions.count = kept;
}

bool keel_game_confirm_events(keel_game *game, uint64_t tick)
{
    if (!keel_game_check_exclusive(game, "confirm events"))
        return false;
    keel_event_hub *hub = keel_service(game, keel_event_hub);
    if (hub && tick > hub->confirmed_tick) {
        hub->confirmed_tick = tick;
        ARRAY_EACH(channel, hub->channels)
            release_up_to(*channel, tick);
    }
    return true;
}
