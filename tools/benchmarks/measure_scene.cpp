/* Running a job on a scene, after which the subjects must agree on every value of every entity. */
#include "harness.hpp"

#include <algorithm>

namespace
{

/* One entry, with its own copy of the scene. */
struct Contender : Steps {
    const bench_subject *subject;
    const bench_entry *entry;
    std::vector<Pos> fetched;
    bench_scene scene;
    std::unique_ptr<bench_trial, bench_step *> trial;

    Contender(const bench_subject *subject, const bench_entry *entry, const Scene &shared)
        : subject(subject), entry(entry), fetched(shared.entities.size()), scene(shared.view(fetched.data())),
          trial(entry->create(&scene), subject->destroy)
    {
    }

    void take(bench_step *step) const
    {
        if (step)
            step(trial.get());
    }

    void prepare() override
    {
        take(entry->prepare);
    }

    void run() override
    {
        take(entry->run);
    }

    void undo() override
    {
        take(entry->undo);
    }

    void verify() override
    {
        take(entry->verify);
    }

    bench_entity read(size_t index) const
    {
        bench_entity entity{};
        subject->read(trial.get(), index, &entity);
        return entity;
    }

    Label label() const
    {
        return {subject->name, entry->form ? entry->form : ""};
    }
};

/* By pointer, because a trial keeps the address of its contender's scene. */
using Contenders = std::vector<std::unique_ptr<Contender>>;

Contenders enter(bench_job job, const Scene &scene)
{
    Contenders contenders;
    for (const bench_subject *subject : built_subjects()) {
        if (subject->most_entities && scene.entities.size() > subject->most_entities)
            continue;
        for (const bench_entry *entry = subject->entries; entry->job != JOB_NONE; entry++)
            if (entry->job == job)
                contenders.push_back(std::make_unique<Contender>(subject, entry, scene));
    }
    return contenders;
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
            bench_fail((std::string(workload.name) + ": after `" + step_name + "`, " +
                        describe(first.label()) + " and " + describe(contenders[other]->label()) +
                        " disagree on " + difference)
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

Result measure_scene(const Workload &workload, size_t sample_count)
{
    const auto [job, entity] = std::get<SceneJob>(workload.source);
    const Scene scene(entity, workload.count);
    const Contenders contenders = enter(job, scene);

    std::vector<std::pair<Label, Steps *>> entries;
    for (const auto &contender : contenders)
        entries.emplace_back(contender->label(), contender.get());
    Result result = take_turns(workload, entries, sample_count);
    check(workload, contenders);
    return result;
}
