# Builds data files into a program, so that it runs from any folder:
#
#   executable('game', 'main.c', embed.process('data/tuning.json'))
#
# That target's sources can then include "tuning.json.h", which embed.c describes.
add_languages('c', native: true)
embed_program = executable('embed', 'embed.c', native: true, override_options: ['b_sanitize=none'])
embed = generator(embed_program, output: '@PLAINNAME@.h', arguments: ['@INPUT@', '@OUTPUT@'])
