# shellcheck shell=bash
# What scripts that build for other platforms share. Source tools/lib/setup.sh first.
# shellcheck disable=SC2154,SC2034 # root comes from there, and the lists are for those scripts

arm64_packages=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
windows_packages=(gcc-mingw-w64-x86-64-posix wine wine64)
wasm_packages=(emscripten fonts-averia-serif-gwf libstb-dev)

# Static libraries with no debugging information and no add-on.
plain_options=(-Ddefault_library=static -Ddebug=false -Djson=disabled -Dlua=disabled -Dinspector=disabled)

# build_wasm TARGET...: in build/wasm. The golden program and the web pages share it, so what is tested is what
# is shipped.
build_wasm() {
    build wasm --cross-file "$root/tools/cross/wasm.ini" --cross-file "$root/tools/cross/wasm-small.ini" \
        "${plain_options[@]}" -Doptimization=2 -Dwerror=true -- "$@"
}
