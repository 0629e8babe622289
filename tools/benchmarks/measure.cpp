/* Running one workload: the subjects take turns at being timed, and then must agree on every value.
 *
 * Every entry runs the same number of times, which is what makes their values comparable. */
#include "harness.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <iostream>
#include <memory>
#include <numeric>

namespace
{

class Scene
{
  public:
    explicit Scene(const Workload &workload) : order(workload.count)
    {
        for (size_t index = 0; index < workload.count; index++) {
            entities.push_back(workload.entity(index, workload.count));
            positions.push_back(entities.back().pos);
            velocities.push_back(entities.back().vel);
        }
        /* Not std::shuffle, whose result differs between standard libraries. */
        std::iota(order.begin(), order.end(), 0);
        for (size_t left = order.size(); left > 1; left--)
            std::swap(order[left - 1], order[keel_hash_number(0, left) % left]);
    }

    bench_scene view(Pos *fetched) const
    {
        return {entities.size(), entities.data(), positions.data(), velocities.data(), order.data(), fetched};
    }

  private:
    std::vector<bench_entity> entities;
    std::vector<Pos> positions;
    std::vector<Vel> velocities;
    std::vector<uint32_t> order;
};

/* One entry, with its own copy of the scene. */
struct Contender {
    const bench_subject *subject;
    const bench_entry *entry;
    std::vector<Pos> fetched;
    bench_scene scene;
    std::unique_ptr<bench_trial, bench_step *> trial;

    Contender(const bench_subject *subject, const bench_entry *entry, const Scene &shared, size_t count)
        : subject(subject), entry(entry), fetched(count), scene(shared.view(fetched.data())),
          trial(entry->create(&scene), subject->destroy)
    {
    }

    void take(bench_step *step) const
    {
        if (step)
            step(trial.get());
    }

    bench_entity read(size_t index) const
    {
        bench_entity entity{};
        subject->read(trial.get(), index, &entity);
        return entity;
    }

    std::string name() const
    {
        return entry->form ? std::string(subject->name) + " (" + entry->form + ")" : subject->name;
    }
};

/* By pointer, because a trial keeps the address of its contender's scene. */
using Contenders = std::vector<std::unique_ptr<Contender>>;

Contenders enter(const Workload &workload, const Scene &scene)
{
    Contenders contenders;
    for (const bench_subject *subject : built_subjects())
        for (const bench_entry *entry = subject->entries; entry->job != JOB_NONE; entry++)
            if (entry->job == workload.job)
                contenders.push_back(std::make_unique<Contender>(subject, entry, scene, workload.count));
    return contenders;
}

double take_sample(const Contender &contender, const Workload &workload)
{
    contender.take(contender.entry->prepare);
    auto start = std::chrono::steady_clock::now();
    for (size_t repeat = 0; repeat < workload.repeats; repeat++) {
        contender.take(contender.entry->run);
        contender.take(contender.entry->undo);
    }
    std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
    contender.take(contender.entry->verify);
    return elapsed.count() / static_cast<double>(workload.repeats * workload.count);
}

template <class T> bool same_bits(const T &left, const T &right)
{
    using Bytes = std::array<unsigned char, sizeof(T)>;
    return std::bit_cast<Bytes>(left) == std::bit_cast<Bytes>(right);
}

/* Empty if there is none. */
std::string first_difference(const Contender &left, const Contender &right)
{
    if (left.subject->count(left.trial.get()) != right.subject->count(right.trial.get()))
        return "the number of entities";
    for (size_t index = 0; index < left.scene.count; index++) {
        if (!same_bits(left.read(index), right.read(index)))
            return "entity " + std::to_string(index);
        if (!same_bits(left.fetched[index], right.fetched[index]))
            return "the Pos read from entity " + std::to_string(left.scene.order[index]);
    }
    return {};
}

void check_step(const Workload &workload, const Contenders &contenders, bench_step *bench_entry::*step,
                const char *step_name)
{
    if (std::none_of(contenders.begin(), contenders.end(), [&](auto &each) { return each->entry->*step; }))
        return;
    for (const auto &contender : contenders)
        contender->take(contender->entry->*step);

    const Contender &first = *contenders.front();
    for (size_t other = 1; other < contenders.size(); other++) {
        std::string difference = first_difference(first, *contenders[other]);
        if (!difference.empty())
            bench_fail((std::string(workload.name) + ": after `" + step_name + "`, " + first.name() +
                        " and " + contenders[other]->name() + " disagree on " + difference)
                           .c_str());
    }
}

void check(const Workload &workload, const Contenders &contenders)
{
    if (contenders.size() == 1 && contenders.front()->entry->verify)
        return;
    if (contenders.size() < 2)
        bench_fail((std::string(workload.name) + " needs two entries, to check one by the other").c_str());
    for (const auto &contender : contenders)
        std::fill(contender->fetched.begin(), contender->fetched.end(), Pos{});
    check_step(workload, contenders, &bench_entry::prepare, "prepare");
    check_step(workload, contenders, &bench_entry::run, "run");
    check_step(workload, contenders, &bench_entry::undo, "undo");
    check_step(workload, contenders, &bench_entry::reveal, "reveal");
}

} // namespace

Result measure(const Workload &workload, size_t sample_count)
{
    const Scene scene(workload);
    const Contenders contenders = enter(workload, scene);

    Result result{&workload, {}};
    for (const auto &contender : contenders) {
        const char *form = contender->entry->form;
        result.series.push_back({contender->subject->name, form ? form : "", {}});
    }

    for (size_t round = 0; round < sample_count; round++) {
        for (size_t turn = 0; turn < contenders.size(); turn++) {
            size_t index = (round + turn) % contenders.size();
            /* The first sample wins the caches back from the previous contender. */
            take_sample(*contenders[index], workload);
            result.series[index].samples.push_back(take_sample(*contenders[index], workload));
        }
        std::cerr << '.';
    }

    check(workload, contenders);
    return result;
}
