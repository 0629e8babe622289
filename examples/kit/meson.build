subdir(host_machine.system() == 'emscripten' ? 'web' : 'sdl')
with_games = kit_platform_found
if not with_games
  subdir_done()
endif

kit_include = include_directories('..')

# Averia Serif, from Debian's fonts-averia-serif-gwf or wherever a user has put it. Without it, text is strokes.
fs = import('fs')
kit_typeface = ''
kit_typeface_header = []
foreach folder : ['/usr/share/fonts/truetype/averia-gwf', '/usr/local/share/fonts', '~/.local/share/fonts',
                  '/Library/Fonts', '~/Library/Fonts']
  path = fs.expanduser(folder) / 'AveriaSerifGWF-Bold.ttf'
  if kit_typeface == '' and fs.is_file(path)
    kit_typeface = path
    kit_typeface_header = custom_target(
      input: path,
      output: 'usual_typeface.h',
      command: [embed_program, '@INPUT@', '@OUTPUT@', 'usual_typeface'],
    )
  endif
endforeach
if kit_typeface == ''
  message('Averia Serif is not installed (fonts-averia-serif-gwf), so the games will use a plain stroke font')
endif

kit_args = kit_typeface == '' ? [] : ['-DKIT_HAS_TYPEFACE']
kit_dependencies = [keel_game_dep, kit_platform_dependencies]
if with_inspector
  kit_args += '-DKIT_HAS_INSPECTOR'
  kit_dependencies += keel_inspector_dep
endif

kit_lib = static_library('kit',
  files(
    'backend_software.c',
    'canvas.c',
    'file.c',
    'flags.c',
    'font.c',
    'glyphs.c',
    'host.c',
    'host_keys.c',
    'image.c',
    'input.c',
    'mixer.c',
    'notice.c',
    'paint.c',
    'profiler.c',
    'quicksave.c',
    'rewind.c',
    'sound.c',
    'span.c',
    'synth.c',
    'texture.c',
    'typeface.c',
    'typeface_strokes.c',
    'window.c',
  ),
  kit_platform_sources,
  kit_typeface_header,
  c_args: kit_args,
  include_directories: kit_include,
  dependencies: kit_dependencies,
)

kit_dep = declare_dependency(
  link_with: kit_lib,
  include_directories: kit_include,
  dependencies: [keel_game_dep, kit_platform_dep],
)
