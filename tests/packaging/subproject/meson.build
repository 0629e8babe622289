# A user's project, which gets Keel from subprojects/keel.wrap.
project('user', 'c', default_options: ['warning_level=3', 'werror=true', 'buildtype=plain'])

executable('world', 'world.c', dependencies: dependency('keel-world'))
executable('pipeline', 'pipeline.c', dependencies: dependency('keel-scheduler'))
