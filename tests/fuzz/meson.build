fuzz_targets = ['calls', 'replay', 'save']
fuzz_sources = files('blocks.c', 'calls.c', 'fuzz.c', 'game_calls.c', 'replay.c', 'save.c', 'world_calls.c')
if with_json
  fuzz_targets += 'scene'
  fuzz_sources += files('scene.c')
endif

fuzz_lib = static_library('fuzz-targets', fuzz_sources, dependencies: town_dep)

test_findings = executable('test-findings', 'findings.c', link_with: fuzz_lib, dependencies: [town_dep, criterion])
test('findings', test_findings, timeout: 600)

# Only the suite asks for these, in a build whose libraries have libFuzzer's counters.
if cc.get_id() == 'clang'
  foreach target : fuzz_targets
    executable('fuzz-' + target, 'main.c',
      c_args: '-DFUZZ_TARGET=@0@_target'.format(target),
      link_args: '-fsanitize=fuzzer',
      link_with: fuzz_lib,
      dependencies: town_dep,
      build_by_default: false,
    )
  endforeach
endif
