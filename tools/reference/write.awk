# The second half of Doxygen's input filter: prints what read.awk found as a header that Doxygen understands.
# Comments are plain text, so all that Doxygen might take for markup is escaped.
#
#   -v list_names=1   prints only the names that can be linked to, each with its target
#   -v names=FILE     that list, for every header

function escape(c, rest) {
    if (c ~ /[@\\&$#<>%"]/)
        return "\\" c
    # Doxygen would join dashes, start a comment at a slash and a star, and make links of :: and ://.
    return (c rest) ~ /^(--|\/\*|::|:\/\/)/ ? "&zwnj;" c "&zwnj;" : c
}

function link(word) {
    if (word ~ /\.h$/ && !(word in target) && (folder "/" word) in target)
        return "@ref " target[folder "/" word] " \"" word "\""
    return word in target && word != writing ? "@ref " target[word] " \"" word "\"" : word
}

# Running text. Known names become links, and what is in backquotes or is a call of Keel's is set as code.
function inline(s,    out, c, word, quoted, depth) {
    while (s != "") {
        if (match(s, /^([a-z_]+\/)*[a-z_]+\.h/) && substr(s, RLENGTH + 1, 1) !~ /[a-z_]/ ||
            match(s, /^[A-Za-z0-9_]+/)) {
            word = substr(s, 1, RLENGTH)
            s = substr(s, RLENGTH + 1)
            if (word ~ /^(keel|KEEL)_/ && s ~ /^\(/ && !quoted && !depth) {
                out = out "<tt>" link(word) "("
                s = substr(s, 2)
                depth = 1
            } else {
                out = out link(word)
            }
            continue
        }
        c = substr(s, 1, 1)
        s = substr(s, 2)
        if (c == "`")
            out = out ((quoted = !quoted) ? "<tt>" : "</tt>")
        else
            out = out escape(c, s)
        if (depth && (depth += (c == "(") - (c == ")")) == 0)
            out = out "</tt>"
    }
    return out (depth ? "</tt>" : "")
}

# Indented lines are code if they end as C does, and otherwise a table or a message.
function block(s) {
    if (s ~ /[;{](\n|$)/ && s !~ /[^ \n]   *[^ \n]/)
        return "@code\n" s "\n@endcode\n"
    return "@verbatim\n" s "\n@endverbatim\n"
}

function prose(s,    parts, n, p, out, indented) {
    n = split(s, parts, "\n\n")
    for (p = 1; p <= n; p++) {
        if (parts[p] !~ /^  /) {
            out = out inline(squeeze(parts[p])) "\n\n"
            continue
        }
        gsub(/\n  /, "\n", parts[p])
        indented = paragraphs(indented, substr(parts[p], 3))
        if (parts[p + 1] !~ /^  /) {
            out = out block(indented) "\n"
            indented = ""
        }
    }
    return trim(out)
}

# A comment at the end of a line starts in lower case and has no full stop, which suits a table but not a page.
function sentence(s) {
    if (s == "" || s ~ /\n/)
        return s
    return (s ~ /^[a-z]+[ ,:;]/ ? toupper(substr(s, 1, 1)) substr(s, 2) : s) (s ~ /\.$/ ? "" : ".")
}

# The names in the header's order, under the remarks that stand above them there.
function print_index(    i) {
    for (i = 1; i <= count; i++) {
        if (i == 1 || remark[i] != remark[i - 1])
            print (i > 1 ? "</div>" : "") "\n\n" prose(remark[i]) "\n\n<div class=\"names\">"
        if (name[i] !~ /^@/)
            print link(name[i])
    }
    if (count)
        print "</div>"
}

# A call repeats a short remark, and points to a long one.
function print_remark(i,    said) {
    said = squeeze(remark[i])
    if (said == "" || kind[i] == "type" || code[i] !~ /^(#define [a-z][a-z0-9_]*|[^#]*)\(/)
        return
    said = length(said) > 120 ? "See the remark at the top of this page." : "From above: " inline(said)
    print "<div class=\"aside\">" said "</div>"
}

function print_page(    brief) {
    # keel/world.h and its like are their library's own page.
    print folder == "keel" ? "/** @addtogroup " group : "/** @defgroup " group " " header
    if (folder != "keel")
        print "@ingroup " substr(folder, 6)
    brief = squeeze(opening)
    sub(/\. .*/, ".", brief)
    print "@brief " inline(brief) "\n\n@details <div class=\"include\"><tt>\\#include \\<" header "\\></tt></div>\n"
    print prose(paragraphs(opening, field_types == "" ? "" : "These can be fields: " field_types "."))
    print_index()
    print "@{ */"
}

# The others of its run, if they share a comment or are a macro and its function.
function print_companions(i,    j, other, list, n) {
    for (j = 1; j <= count; j++)
        if (j != i && run[j] == run[i] && name[j] !~ /^@/)
            list = list (n++ ? ", " : "") link(name[other = j])
    if (n && run_text[run[i]] != "")
        print "<div class=\"aside\">Shares this text with " list "</div>"
    else if (n == 1 && kind[i] != kind[other])
        print "<div class=\"aside\">See also " list "</div>"
}

# A page sorts by kind, so text that leans on the declaration above it says which that is.
function print_predecessor(i,    j) {
    if (run_text[run[i]] !~ /^(The same|Likewise)/)
        return
    for (j = i; j > 0 && run[j] == run[i]; j--)
        continue
    if (j > 0 && name[j] !~ /^@/)
        print "<div class=\"aside\">In the header, this follows " link(name[j]) "</div>"
}

function print_members(i,    m) {
    print "<table class=\"members\">"
    for (m = 1; m <= members[i]; m++)
        print "<tr><td>" inline("`" member_code[i, m] "`") "</td><td>" prose(member_text[i, m]) "</td></tr>"
    print "</table>"
}

function print_enum(i,    m) {
    print "enum " (name[i] ~ /^@/ ? "" : name[i]) " {"
    for (m = 1; m <= members[i]; m++)
        print "/** @details " prose(member_text[i, m]) " &zwnj; */\n" member_code[i, m] ","
    print "};"
}

# KEEL_PARAMETER_time(name) is written (time, name).
function parameter_form(i,    form) {
    form = code[i]
    if (!sub(/^#define KEEL_PARAMETER_/, "", form) || index(run_text[run[i]], "(" substr(name[i], 16) ","))
        return ""
    sub(/\(/, ", ", form)
    return "A system's parameter: `(" form "`."
}

function print_declaration(i,    about) {
    writing = name[i]
    about = paragraphs(paragraphs(parameter_form(i), run_text[run[i]]), paragraphs(sentence(text[i]), made_by[i]))
    print "\n/** @details " prose(about) "\n"
    if (kind[i] == "type" && members[i] && about !~ /Its members are private/)
        print_members(i)
    print_predecessor(i)
    print_remark(i)
    print_companions(i)
    print "*/"
    if (kind[i] == "enum")
        print_enum(i)
    else
        print code[i]
}

function print_names(    i, m, constant) {
    print header, group
    for (i = 1; i <= count; i++) {
        if (name[i] !~ /^@/)
            print name[i], name[i]
        for (m = 1; kind[i] == "enum" && m <= members[i]; m++) {
            split(member_code[i, m], constant, " ")
            print constant[1], constant[1]
        }
    }
}

END {
    if (refused)
        exit 1
    header = FILENAME
    sub(/.*\/include\/keel\//, "keel/", header)
    folder = group = header
    sub(/\/[^\/]*$/, "", folder)
    gsub(/^keel\/|\.h$/, "", group)
    gsub(/\//, "_", group)
    if (list_names) {
        print_names()
        exit
    }
    while ((getline <names) > 0)
        target[$1] = $2
    print_page()
    for (each = 1; each <= count; each++)
        print_declaration(each)
    print "/** @} */"
}
