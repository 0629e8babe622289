# The kit on the desktop. SDL_RenderGeometry came in 2.0.18.
kit_platform_dep = dependency('sdl2', version: '>=2.0.18', include_type: 'system', required: examples_option)
stb = dependency('stb', include_type: 'system', required: examples_option)
kit_platform_found = kit_platform_dep.found() and stb.found()
kit_platform_sources = files('backend.c', 'events.c', 'platform.c', 'window.c')
# SDL.h would bring every x86 intrinsic, which takes longer to read than the rest of a file.
kit_platform_dep = declare_dependency(dependencies: kit_platform_dep, compile_args: '-DSDL_DISABLE_IMMINTRIN_H')
kit_platform_dependencies = [kit_platform_dep, stb]
