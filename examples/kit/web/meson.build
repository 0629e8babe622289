# The kit in a web page. stb's headers are found through the cross file.
kit_platform_found = cc.has_header('stb_truetype.h', required: examples_option)
kit_platform_sources = files('backend.c', 'platform.c', 'stb.c', 'window.c')
kit_platform_dependencies = []

# A game becomes a JavaScript module for page.js, which calls its `main`.
kit_platform_dep = declare_dependency(link_args: [
  '-Os', # Meson gives the linker no level, and Emscripten's does much of the work
  '-sMODULARIZE=1',
  '-sEXPORT_ES6=1',
  '-sENVIRONMENT=web',
  '-sINVOKE_RUN=0',
  '-sEXPORTED_RUNTIME_METHODS=callMain,FS',
  '-lidbfs.js',
])
