:- module(cellogic_escapes,
          [ escaped/3,                  % +Escape, +Text, -Escaped
            without_entities/2,         % +Html, -Text
            without_backslashes/2,      % +Escaped, -Text
            unescaped//1,               % -Code
            hex_digits//2,              % +Count, -Number
            repaired/2,                 % +Misread, -Text
            utf8_text/2,                % +Bytes, -Text
            character_code/1            % +Code
          ]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [memberchk/2, nth0/3]).
:- use_module('../editing/evidence', [ascii/1]).
:- use_module('../strings', [around_first/4, has_any/2]).
:- autoload('../facts/html_entities', [entity_text/2, entity_name/2]).
:- set_prolog_flag(optimise, true).

/** <module> Characters that are written as several others */

%!  escaped(+Escape, +Text, -Escaped) is det.
%
%   Escape is the first argument of escape/3.

escaped(Escape, Text, Escaped) :-
    string_codes(Text, Codes), maplist(escaped_code(Escape), Codes, Parts), atomics_to_string(Parts, Escaped).

escaped_code(Escape, Code, Part) :- ( escape(Escape, Code, Found) -> Part = Found ; char_code(Part, Code) ).

escape(markup_escape, Code, Part) :- memberchk(Code-Part, [0'&-"&amp;", 0'<-"&lt;", 0'>-"&gt;"]).
escape(html_escape, Code, Part) :-
    ( escape(markup_escape, Code, Part) ; memberchk(Code-Part, [0'"-"&quot;", 0'\'-"&#39;"]) ).
escape(numbered_escape, Code, Part) :-
    ( Code > 127 -> atomics_to_string(["&#", Code, ;], Part) ; escape(html_escape, Code, Part) ).
escape(named_escape, Code, Part) :-
    (   Code > 127, entity_name(Code, Name)
    ->  atomics_to_string([&, Name, ;], Part)
    ;   escape(numbered_escape, Code, Part)
    ).
escape(backslash_escape, Code, Part) :-
    (   backslashed(Letter, Code), \+ memberchk(Code, `/'`) -> string_codes(Part, [0'\\, Letter])
    ;   Code > 0xFFFF
    ->  High is 0xD800 + ((Code - 0x10000) >> 10), Low is 0xDC00 + (Code /\ 0x3FF),
        format(string(Part), "\\u~16r\\u~16r", [High, Low])
    ;   \+ between(32, 126, Code), format(string(Part), "\\u~`0t~16r~6|", [Code])
    ).

backslashed(0'n, 0'\n).
backslashed(0't, 0'\t).
backslashed(0'r, 0'\r).
backslashed(0'\\, 0'\\).
backslashed(0'", 0'").
backslashed(0'\', 0'\').
backslashed(0'/, 0'/).
backslashed(0'b, 0'\b).
backslashed(0'f, 0'\f).

%!  without_entities(+Html, -Text) is det.
%
%   An ampersand that starts no entity stays, as in "R&D".

without_entities(Html, Text) :-
    split_string(Html, "&", "", [First|Parts]),
    maplist(entity_part, Parts, Rest),
    atomics_to_string([First|Rest], Text).

entity_part(Part, Text) :-
    (   around_first(";", Part, Name, After), entity(Name, Character)
    ->  string_concat(Character, After, Text)
    ;   string_concat("&", Part, Text)
    ).

entity(Name, Character) :-
    (   string_codes(Name, [0'#|Number])
    ->  (   Number = [X|Digits], memberchk(X, `xX`)
        ->  length(Digits, Count), phrase(hex_digits(Count, Written), Digits)
        ;   split_string(Name, "", "0123456789", ["#"]), Number \== [], number_codes(Written, Number)
        ),
        % Browsers read these numbers as Windows-1252.
        ( between(128, 159, Written) -> windows_byte(Code, Written) ; Code = Written ),
        character_code(Code),
        string_codes(Character, [Code])
    ;   memberchk(Name-Common, ["amp"-"&", "lt"-"<", "gt"-">", "quot"-"\""])
    ->  Character = Common
    ;   \+ has_any(Name, " =,"), atom_string(Key, Name), entity_text(Key, Character)
    ).

%!  character_code(+Code) is semidet.
%
%   Code stands for a character that a cell can hold.

character_code(Code) :- integer(Code), between(1, 0x10FFFF, Code), \+ between(0xD800, 0xDFFF, Code).

%!  without_backslashes(+Escaped, -Text) is det.
%!  unescaped(-Code)// is semidet.
%
%   The escapes of JSON, and Python's `\xe9` and `\U0001F600`.

without_backslashes(Escaped, Text) :-
    string_codes(Escaped, Written), phrase(unescaped_codes(Codes), Written), string_codes(Text, Codes).

unescaped_codes([Code|Codes]) --> ( unescaped(Code) -> [] ; [Code] ), !, unescaped_codes(Codes).
unescaped_codes([]) --> [].

unescaped(Code) -->
    "\\",
    (   "u", hex_digits(4, High), { between(0xD800, 0xDBFF, High) },
        "\\u", hex_digits(4, Low), { between(0xDC00, 0xDFFF, Low) }
    ->  { Code is 0x10000 + ((High - 0xD800) << 10) + Low - 0xDC00 }
    ;   [Letter], { memberchk(Letter-Count, [0'u-4, 0'x-2, 0'U-8]) }
    ->  hex_digits(Count, Code), { character_code(Code) }
    ;   [Letter], { backslashed(Letter, Code) }
    ).

%!  hex_digits(+Count, -Number)// is semidet.

hex_digits(Count, Number) --> hex_digits(Count, 0, Number).

hex_digits(0, Number, Number) --> !.
hex_digits(Count, Number0, Number) -->
    [Code], { code_type(Code, xdigit(Weight)), Number1 is 16 * Number0 + Weight, Left is Count - 1 },
    hex_digits(Left, Number1, Number).

%!  utf8_text(+Bytes, -Text) is semidet.
%
%   string_bytes/3 takes any bytes, so the way back shows whether they were UTF-8.

utf8_text(Bytes, Text) :-
    string_bytes(Text, Bytes, utf8),
    string_bytes(Text, Again, utf8),
    Again == Bytes,
    string_codes(Text, Codes),
    maplist(character_code, Codes).

%!  repaired(+Misread, -Text) is det.
%
%   Text that was misread twice is repaired twice.

repaired(Misread, Text) :-
    (   \+ ascii(Misread),
        string_codes(Misread, Codes),
        maplist(windows_byte, Codes, Bytes),
        utf8_text(Bytes, Once)
    ->  repaired(Once, Text)
    ;   Text = Misread
    ).

% Windows-1252 differs from Latin-1 in bytes 128 to 159, of which five are unused.
windows_byte(Code, Byte) :-
    (   integer(Code), Code < 256
    ->  Byte = Code
    ;   ( integer(Byte) -> Place is Byte - 128 ; true ),
        once(nth0(Place, `€\x81\‚ƒ„…†‡ˆ‰Š‹Œ\x8D\Ž\x8F\\x90\‘’“”•–—˜™š›œ\x9D\žŸ`, Code)),
        Byte is Place + 128
    ).
