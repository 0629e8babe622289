# Reads Clang's dump of a syntax tree, and prints each public declaration with all that a program can depend on:
#
#   function keel_world_count: size_t (const keel_world *)
#   member keel_error.code at 0: keel_error_code       C++ gives a struct's values by position
#   constant KEEL_ERROR_DEAD: 3                        bindings and files hold the number

# Those of the macro machinery are not, nor what a macro declares beside a type.
function is_public(name) {
    return name ~ /^(keel|KEEL)_/ && name !~ /^(keel_m_|KEEL_M_)/ &&
           name !~ /^keel_(key|fields|field_list|arguments?|read_view|write_view|names|default|sources)_of_/
}

function end_constant() {
    if (is_public(constant))
        print "constant " constant ": " value
    if (constant != "")
        value++
    constant = ""
}

# A declaration's line ends with its name, and then its type in quotes.
{
    split($0, quoted, "'")
    name = words[split(quoted[1], words, " ")]
    type = quoted[2]
    gsub(/_Bool/, "bool", type)
    gsub(/ \[/, "[", type)
}

/^[|`]-/ {
    end_constant()
    value = 0
    record = ""
}

/^[|`]-FunctionDecl/ && is_public(name) { print "function " name ": " type }
/^[|`]-VarDecl/ && is_public(name) { print "object " name ": " type }
/^[|`]-TypedefDecl/ && is_public(name) { print "type " name (type ~ /^(struct|enum) / ? "" : ": " type) }

# An iterator's members are private.
/^[|`]-RecordDecl.* definition$/ && is_public($(NF - 1)) && $(NF - 1) != "keel_iterator" {
    record = $(NF - 1)
    position = 0
}

/^. [|`]-FieldDecl/ && record != "" {
    # So are those with the prefix.
    if (name !~ /^keel_/)
        print "member " record "." name " at " position ": " type
    position++
}

/^. [|`]-EnumConstantDecl/ {
    end_constant()
    constant = name
}

/-value: Int / && constant != "" { value = $NF }

END { end_constant() }
