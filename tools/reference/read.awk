# The first half of Doxygen's input filter: reads one public header into the tables that write.awk prints.
#
#   opening            the file's first comment
#   count, name[i]     its declarations, in order
#   kind[i], code[i]   "macro", "type", "enum" or "symbol", and the C that Doxygen is to see
#   run[i]             declarations with no blank line or comment between them are one run...
#   run_text[r]        ...and share the comment above it
#   text[i]            a comment at the end of its line
#   remark[i]          the latest comment that stood alone, which speaks of the calls below it
#   made_by[i]         for a type that a macro declares: the macro, and its options
#   members[i]         how many a struct or enum has, each with member_code[i, m] and member_text[i, m]
#   field_types        existing types that the header lets be fields

function trim(s) {
    gsub(/^[ \n]+|[ \n]+$/, "", s)
    return s
}

function squeeze(s) {
    gsub(/[ \n]+/, " ", s)
    return trim(s)
}

function refuse(why) {
    printf "%s:%d: %s\n", FILENAME, FNR, why >"/dev/stderr"
    refused = 1
    exit 1
}

function next_line() {
    if ((getline) <= 0)
        refuse("the file ends in the middle of a comment or a declaration")
}

# Splits the present line into `source` and `comment`, reading on to the comment's end. Its later lines keep
# their indentation past the star.
function split_line(    at, line) {
    at = index($0, "/*")
    source = at ? substr($0, 1, at - 1) : $0
    comment = at ? substr($0, at + 2) : ""
    while (at && comment !~ /\*\//) {
        next_line()
        line = $0
        if (line !~ /^ *\*\//)
            sub(/^ *\* ?/, "", line)
        comment = comment "\n" line
    }
    sub(/\*\/.*/, "", comment)
    comment = comment ~ /^ clang-format o/ ? "" : trim(comment)
}

function paragraphs(first, second) {
    return first (first != "" && second != "" ? "\n\n" : "") second
}

# Returns its index, or 0 for what is not API. A struct that was named earlier keeps its place.
function declare(its_name, its_kind, its_code,    i) {
    above_is_used = 1
    if (its_name ~ /^(KEEL_M_|keel_m_|keel_type_of_|KEEL_PARAMETER_self$|KEEL_([A-Z]+_)?API$)/)
        return 0
    if (!(its_name in index_of))
        index_of[its_name] = ++count
    i = index_of[its_name]
    name[i] = its_name
    kind[i] = its_kind
    code[i] = its_code
    text[i] = paragraphs(text[i], paragraphs(i in run ? run_text[run[i]] : "", comment))
    run[i] = runs
    remark[i] = latest_remark
    return i
}

function declare_struct(its_name) {
    return declare(its_name, "type", "typedef struct " its_name " " its_name ";")
}

function add_member(i, its_code, its_text) {
    member_code[i, ++members[i]] = its_code
    member_text[i, members[i]] = its_text
}

# Splits at the commas that are outside all brackets. Returns the number of parts.
function split_arguments(s, parts,    n, depth, at, c) {
    n = 1
    parts[1] = ""
    for (at = 1; at <= length(s); at++) {
        c = substr(s, at, 1)
        depth += (c ~ /[({]/) - (c ~ /[)}]/)
        if (c == "," && depth == 0)
            parts[++n] = ""
        else if (c != " " || parts[n] != "")
            parts[n] = parts[n] c
    }
    return n
}

# Only a constant keeps its body.
function read_define(    line, head, value) {
    for (line = source; sub(/\\$/, "", line); line = line source) {
        next_line()
        split_line()
    }
    line = squeeze(line)
    if (!match(line, /^#define [A-Za-z0-9_]+(\([^)]*\))?/) || line ~ /^#define [A-Z0-9_]+_H$/)
        return
    head = substr(line, 1, RLENGTH)
    value = head ~ /\(/ || line ~ /KEEL_M_|keel_m_/ ? "" : substr(line, RLENGTH + 1)
    match(head, / [A-Za-z0-9_]+/)
    declare(substr(head, RSTART + 1, RLENGTH - 1), "macro", head value)
}

# A struct or an enum, from its opening brace. A comment above a member belongs to that member alone: they are
# shown in order, so it still reads as it does in the header.
function read_members(    words, is_enum, member, about, n, codes, texts, its_name, i, m) {
    split(source, words, " ")
    is_enum = source ~ /^(typedef )?enum /
    for (next_line(); $0 !~ /^}/; next_line()) {
        split_line()
        member = squeeze(member " " source)
        about = paragraphs(about, comment)
        if (sub(is_enum ? ",$" : ";$", "", member)) {
            codes[++n] = member
            texts[n] = about
            member = about = ""
        }
    }
    if (member != "") {
        codes[++n] = member
        texts[n] = about
    }

    split_line()
    its_name = match(source, /[A-Za-z0-9_]+/) ? substr(source, RSTART, RLENGTH) : words[2]
    i = is_enum ? declare(its_name == "{" ? "@" FNR : its_name, "enum", "") : declare_struct(its_name)
    for (m = 1; m <= n; m++)
        add_member(i, codes[m], texts[m])
}

# KEEL_COMPONENT and its kin, given the name and then fields and options.
function declare_reflected(macro, arguments,    parts, field, n, i, p, modifiers, m, size) {
    n = split_arguments(arguments, parts)
    i = declare_struct(parts[1])
    made_by[i] = "Declared with " macro
    for (p = 2; p <= n; p++) {
        if (parts[p] !~ /^\(/) {
            made_by[i] = made_by[i] ", `" parts[p] "`"
            continue
        }
        modifiers = size = ""
        for (m = split_arguments(substr(parts[p], 2, length(parts[p]) - 2), field); m > 2; m--) {
            if (field[m] ~ /^array\(/)
                size = "[" substr(field[m], 7, length(field[m]) - 7) "]"
            else if (field[m] == "pointer")
                field[2] = "*" field[2]
            else
                modifiers = field[m] (modifiers == "" ? "" : ", ") modifiers
        }
        add_member(i, field[1] " " field[2] size, modifiers)
    }
    made_by[i] = made_by[i] "."
}

function read_invocation(line,    macro, arguments, parts) {
    macro = substr(line, 1, index(line, "(") - 1)
    arguments = substr(line, length(macro) + 2, length(line) - length(macro) - 3)
    split_arguments(arguments, parts)
    above_is_used = 1
    if (macro ~ /^KEEL_(COMPONENT|TAG|STRUCT|STATE|EVENT|COMMAND)$/) {
        declare_reflected(macro, arguments)
    } else if (macro == "KEEL_RELATION_NAMED") {
        declare_reflected(macro, parts[1] ", (keel_entity, target), named(" parts[2] "), managed")
        declare_reflected(macro, parts[3] ", (keel_entity, first), (keel_entity, last), (uint32_t, count), " \
                                 "named(" parts[4] "), managed")
    } else if (macro == "KEEL_M_LIST_STRUCT") {
        add_member(declare_struct(parts[1]), parts[2] " *items", "")
        add_member(index_of[parts[1]], "uint32_t count", "")
    } else if (macro == "KEEL_SCALARS") {
        field_types = field_types (field_types == "" ? "`" : ", `") parts[1] "`"
    } else if (macro !~ /^KEEL_(M_.*|OPAQUE|RESOURCE|SERVICE)$/) {
        refuse("tools/reference/read.awk does not know what " macro " declares")
    }
}

function read_declaration(    line, head) {
    for (line = source; line !~ /; *$/; line = line " " source) {
        next_line()
        split_line()
    }
    line = squeeze(line)
    if (line ~ /^KEEL_[A-Z_]+\(/)
        return read_invocation(line)
    if (line ~ /^struct [A-Za-z_]+;$/)
        return
    if (!sub(/^(KEEL_([A-Z]+_)?API|KEEL_M_EXACT) /, "", line) && line !~ /^typedef /)
        refuse("tools/reference/read.awk does not know this kind of declaration")
    sub(/ __attribute__.*;/, ";", line)
    head = line
    if (head ~ /^[^(]*\(\*/)
        sub(/\).*/, "", head)
    else
        sub(/[(;[].*/, "", head)
    match(head, /[A-Za-z0-9_]+$/)
    declare(substr(head, RSTART), line ~ /^typedef / ? "type" : "symbol", line)
}

function start_run(its_text) {
    if (run_text[runs] != "" && !above_is_used)
        latest_remark = run_text[runs]
    gsub(/^-+ | -+$/, "", latest_remark)
    run_text[++runs] = its_text
    above_is_used = 0
}

{
    split_line()
    if (FNR == 1 && comment == "")
        refuse("a public header opens with a comment that says what it is for")
    else if (!started++)
        opening = comment
    else if (source ~ /^#define /)
        read_define()
    else if (source ~ /^#/)
        above_is_used = 1
    else if (source ~ /^(typedef )?(struct|enum) [A-Za-z0-9_ ]*[{] *$/)
        read_members()
    else if (trim(source) != "")
        read_declaration()
    else if (comment != "" || $0 == "")
        start_run(comment)
}
