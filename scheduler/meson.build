scheduler_include = include_directories('include')

# A web page can have threads only if its server sends special headers, so there they are left to -pthread.
scheduler_dependencies = host_machine.system() == 'emscripten' ? [] : [dependency('threads')]

# Other processors reach their floating-point mode through <fenv.h>, which lives in libm.
if host_machine.cpu_family() not in ['x86_64', 'aarch64']
  scheduler_dependencies += cc.find_library('m', required: false)
endif

keel_scheduler_lib = library('keel-scheduler',
  files(
    'src/base/arena.c',
    'src/base/collections.c',
    'src/base/platform.c',
    'src/base/report.c',
    'src/executor/executor.c',
    'src/executor/loop.c',
    'src/executor/sharing.c',
    'src/schedule/add.c',
    'src/schedule/names.c',
    'src/schedule/order.c',
    'src/schedule/pace.c',
    'src/schedule/plan.c',
    'src/schedule/prepare.c',
    'src/schedule/resolver.c',
    'src/schedule/run.c',
    'src/schedule/scheduler.c',
    'src/inspect/inspect.c',
    'src/inspect/print.c',
    'src/inspect/profile.c',
  ),
  # Strict C11 hides the monotonic clock and the processor count.
  c_args: library_args + ['-D_GNU_SOURCE'],
  include_directories: [scheduler_include, include_directories('src')],
  dependencies: scheduler_dependencies,
  gnu_symbol_visibility: 'hidden',
  soversion: abi_version,
  install: true,
)

install_headers('include/keel/scheduler.h', subdir: 'keel')
install_headers(
  'include/keel/scheduler/base.h',
  'include/keel/scheduler/executor.h',
  'include/keel/scheduler/inspect.h',
  'include/keel/scheduler/schedule.h',
  subdir: 'keel/scheduler',
)

pkgconfig.generate(keel_scheduler_lib,
  name: 'keel-scheduler',
  description: 'Runs systems in parallel, with the result of running them one by one',
)

keel_scheduler_dep = declare_dependency(link_with: keel_scheduler_lib, include_directories: scheduler_include)
meson.override_dependency('keel-scheduler', keel_scheduler_dep)
