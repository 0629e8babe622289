# The package that CMake's find_package(Keel) reads. Making it needs no CMake.
cmake_folder = get_option('libdir') / 'cmake' / 'Keel'

cmake_values = {
  'VERSION': meson.project_version(),
  'ABI_VERSION': abi_version,
  'POINTER_SIZE': cc.sizeof('void *'),
  'COMPONENTS': ' '.join(built_libraries),
}
foreach folder : ['bindir', 'includedir', 'libdir']
  cmake_values += {folder.to_upper(): get_option('prefix') / get_option(folder)}
endforeach

foreach name : ['KeelConfig.cmake', 'KeelConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_values, install_dir: cmake_folder)
endforeach
