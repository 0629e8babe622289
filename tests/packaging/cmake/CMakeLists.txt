# A user's project. Each source in sources/COMPONENT/ becomes a program that links Keel::COMPONENT and no more.
cmake_minimum_required(VERSION 3.21)
project(user ${LANGUAGE})

find_package(Keel ${REQUEST})
# A second call, as from a subdirectory's own dependencies, must be harmless.
find_package(Keel ${REQUEST} QUIET)

get_directory_property(targets IMPORTED_TARGETS)
list(FILTER targets INCLUDE REGEX "^Keel::")
list(SORT targets)
file(WRITE "${CMAKE_BINARY_DIR}/found" "${Keel_FOUND} ${Keel_VERSION} ${targets} ${Keel_game_FOUND}\n")

file(GLOB sources RELATIVE "${CMAKE_SOURCE_DIR}/sources" sources/*/*)
foreach(source IN LISTS sources)
  get_filename_component(component "${source}" DIRECTORY)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "sources/${source}")
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Werror)
  target_link_libraries(${name} PRIVATE Keel::${component})
endforeach()
