# shellcheck shell=bash
# What scripts that run JavaScript share. Sourcing this also sources tools/lib/setup.sh.

# shellcheck source=tools/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../lib/setup.sh"

web_folder=$root/tools/web

# Installs Node.js and the packages of package-lock.json, and puts their programs on PATH.
need_web_packages() {
    has_program node || need nodejs
    has_program npm || need npm
    local installed=$web_folder/node_modules/.installed-lock.json
    if ! cmp -s "$web_folder/package-lock.json" "$installed"; then
        say "installing with npm into tools/web/node_modules"
        (cd "$web_folder" && npm ci --ignore-scripts --no-audit --no-fund) >&2 </dev/null ||
            die "could not install the packages of tools/web/package.json"
        cp "$web_folder/package-lock.json" "$installed"
    fi
    PATH=$web_folder/node_modules/.bin:$PATH
}

# All that browser.mjs needs. $CHROMIUM names a browser to use in place of the one on PATH.
need_browser() {
    need_web_packages
    [[ -n ${CHROMIUM-} ]] || has_program chromium || need chromium
}
