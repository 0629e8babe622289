# Takes the code out of a page, as code.sh describes: awk -v root=PROJECT -f blocks.awk PAGE
# It writes N.c, N.cpp, N.lua, N.scene and N.tuning in the present folder, and N.c-output for a program. N is the
# line at which each begins.

function complain(line, text) {
    printf "%s:%d: %s\n", FILENAME, line, text > "/dev/stderr"
    failed = 1
}

function trimmed(text) {
    sub(/^[ \t]+/, "", text)
    sub(/[ \t]+$/, "", text)
    return text
}

# Adds to the page's one file in that language. Lua has no #line, so blank lines keep it level with the page.
function emit(language, line, text,    lines) {
    if (!(language in files))
        files[language] = line "." language
    if (language == "lua") {
        for (; lua_lines < line - 1; lua_lines++)
            print "" > files[language]
        lua_lines += split(text, lines, "\n") - 1
    } else {
        program = files[language]
        printf "#line %d \"%s\"\n", line, FILENAME > files[language]
    }
    printf "%s", text > files[language]
}

function compare(path, line, text,    source, row, rows, count, i, run, at) {
    if (path !~ /^(examples|tests)\//)
        return complain(line, path " is not in examples/ or tests/")
    source = "\n"
    while ((getline row < (root "/" path)) > 0)
        source = source trimmed(row) "\n"
    close(root "/" path)
    count = split(text, rows, "\n")
    run = "\n"
    for (i = 1; i < count; i++) {
        if (trimmed(rows[i]) == "/* ... */" || trimmed(rows[i]) == "# ...") {
            source = substr(source, at + length(run) - 1)
            run = "\n"
            continue
        }
        run = run trimmed(rows[i]) "\n"
        if (!(at = index(source, run)))
            return complain(line + i - 1, path " does not have this line here: " rows[i])
    }
}

function take_block(language, line, text,    parts) {
    if (mark == "from") {
        compare(argument, line, text)
    } else if (mark == "given" && language ~ /^(c|cpp)$/) {
        split(argument " as block_" line, parts, / +as +/)
        emit(language, line - 1, "int " parts[2] "(" parts[1] ") {\n" text "return 0; }\n")
    } else if (mark == "file" && language == "lua") {
        printf "%s", text > argument
        emit(language, line, "-- The page's other code runs " argument ".\n")
    } else if (mark == "prints" && language == "text" && program != "") {
        printf "%s", text >> (program "-output")
    } else if (mark == "tuning" && language == "json") {
        printf "%s", text > (line ".tuning")
    } else if (mark == "json" && language == "json") {
        printf "{%s,%s", argument, substr(text, 2) > (line ".scene")
    } else if (mark != "") {
        complain(line - 1, "'" mark "' does not apply to a block of " language)
    } else if (language == "json") {
        printf "%s", text > (line ".scene")
    } else if (language ~ /^(c|cpp|lua)$/) {
        emit(language, line, text)
    } else if (language ~ /^(meson|cmake|ini)$/ && FILENAME !~ /(^|\/)getting-started\.md$/) {
        complain(line - 1, "nothing would check this block: mark it as an excerpt, with 'from'")
    } else if (language !~ /^(sh|console|text|meson|cmake|ini|mermaid)$/) {
        complain(line - 1, "name the block's language: c, cpp, lua, json, sh, console, text, meson, cmake, ini or mermaid")
    }
    mark = ""
}

function take_comment(line, text,    word) {
    sub(/^ *<!-- */, "", text)
    sub(/ *-->.*/, "", text)
    match(text, /^[a-z]*/)
    word = substr(text, 1, RLENGTH)
    text = substr(text, RLENGTH + 1)
    if (word ~ /^(c|cpp|lua)$/) {
        emit(word, line, text "\n")
    } else if (word == "afresh") {
        delete files["c"]
        delete files["cpp"]
    } else if (word ~ /^(from|given|prints|file|tuning|json)$/) {
        mark = word
        argument = trimmed(text)
        gsub(/\n/, " ", argument)
    }
}

fence && /^ *```$/ { take_block(language, fence + 1, held); fence = 0; next }
fence { held = held $0 "\n"; next }
!comment && /^ *```/ { fence = FNR; language = substr(trimmed($0), 4); held = ""; next }

!comment && /^ *<!--/ { comment = FNR; held = "" }
comment { held = held $0 "\n" }
comment && /-->/ { take_comment(comment, held); comment = 0; next }
comment { next }

mark != "" && NF { complain(FNR, "a block must follow '" mark "'"); mark = "" }
/```|~~~|<pre/ || (after_blank && /^(    |\t)/) { complain(FNR, "put code between lines of three backticks") }
{ after_blank = !NF }

END {
    if (fence || comment)
        complain(fence + comment, "this is never closed")
    exit failed
}
