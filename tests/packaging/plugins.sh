# shellcheck shell=bash disable=SC2154 # the variables come from release.sh
# Shared libraries that each declare the same component, built by different compilers and in both languages.
plugins=$release/tests/packaging/plugins

# build_plugin NAME shared|static COMPILER [FLAG...]
build_plugin() {
    compile_installed world "${@:2}" -O2 -shared -fPIC "$plugins/$1.c" -o "lib$1.so"
}

plugins_are_linked() {
    build_plugin spawner shared gcc -Dplugin_run=spawner_run
    build_plugin mover shared clang++ -Dplugin_run=mover_run
    compile_installed world shared gcc "$plugins/linked.c" -L. -lspawner -lmover -o linked
    prints_as_promised "$plugins/linked.c" env LD_LIBRARY_PATH="$prefix/lib:." ./linked
}

# plugins_come_and_go shared|static: when it is static, the host and each plugin have a libworld of their own.
plugins_come_and_go() {
    build_plugin spawner "$1" gcc -fvisibility=hidden
    build_plugin mover "$1" clang++ -fvisibility=hidden
    build_plugin stranger "$1" clang -fvisibility=hidden
    compile_installed world "$1" gcc -D_GNU_SOURCE "$plugins/host.c" -ldl -o host
    prints_as_promised "$plugins/host.c" env LD_LIBRARY_PATH="$prefix/lib" ./host ./lib{spawner,mover,stranger}.so
}

check 'two shared libraries and their program declare one component' plugins_are_linked
for linking in shared static; do
    check "a component outlasts the plugins that declare it, and another shape is refused: $linking" \
        plugins_come_and_go "$linking"
done
