# Builds data files into a program, so that it runs from any folder:
#
#   executable('game', 'main.c', embed.process('data/tuning.json'))
#
# That target's sources can then include "tuning.json.h", which embed.c describes.
add_languages('c', native: true)
embed_program = executable('embed', 'embed.c', native: true, override_options: ['b_sanitize=none'])
embed = generator(embed_program, output: '@PLAINNAME@.h', arguments: ['@INPUT@', '@OUTPUT@'])

# Likewise, but for "tuning.json.h" to stand after `const Tuning tuning =`. See initializer.c.
initializer_program = executable('initializer', 'initializer.c', native: true, override_options: ['b_sanitize=none'])
initializer = generator(initializer_program, output: '@PLAINNAME@.h', arguments: ['@INPUT@', '@OUTPUT@'])
