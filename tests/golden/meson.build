# Under Node.js, it sees the machine's files and ends with its own status.
node_arguments = ['-sNODERAWFS=1', '-sEXIT_RUNTIME=1']

golden = executable('golden', 'main.c', 'play.c', 'reef.c', 'reef_fish.c', 'scenes.c', embed.process('hashes.txt'),
  c_args: [
    '-DSANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int()),
    '-DSEEKING_RACES=@0@'.format(get_option('b_sanitize').contains('thread').to_int()),
  ],
  dependencies: sword_tuning_dep,
  link_args: host_machine.system() == 'emscripten' ? node_arguments : [],
)
test('golden', golden, timeout: 600)
