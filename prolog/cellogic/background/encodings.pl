:- module(cellogic_encodings,
          [ encoded_as/3,               % +Scheme, +Text, -Encoded
            decoded_from/3,             % +Scheme, +Encoded, -Text
            digest_of/3                 % +Algorithm, +Text, -Hex
          ]).
:- reexport(encodings/codes).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, memberchk/2]).
:- autoload(library(base64), [base64_encoded/3]).
:- autoload(library(md5), [md5_hash/3]).
:- autoload(library(sha), [hash_atom/2, sha_hash/3]).
:- use_module('../synthesis/registry').
:- use_module(editing/evidence).
:- use_module(strings).
:- use_module(encodings/escapes).
:- background(encodings).
:- set_prolog_flag(optimise, true).

/** <module> Text as programs store and send it, in both directions

Bytes are always UTF-8. Decoding fails where they are not, and so leaves the row empty.
*/

primitive(encoded_as(Scheme), [text], text, 2.5, [input, "encoded as", Words]) :- spoken(Scheme, Words).
primitive(decoded_from(Scheme), [text], text, 1.8, [input, "decoded from", Words]) :- spoken(Scheme, Words).
primitive(digest_of(Algorithm), [text], text, 3, ["the", Algorithm, "digest of", input]).

%!  encoded_as(+Scheme, +Text, -Encoded) is semidet.

encoded_as(url_component, Text, Encoded) :- percent_encoded(`-._~`, Text, Encoded).
encoded_as(url_path, Text, Encoded) :- percent_encoded(`-._~/`, Text, Encoded).
encoded_as(whole_url, Text, Encoded) :- percent_encoded(`-._~/:?#@!$&'()*+,;=`, Text, Encoded).
encoded_as(url_form, Text, Encoded) :- percent_encoded(`-._~ `, Text, Spaced), replaced(" ", "+", Spaced, Encoded).
encoded_as(percent_bytes, Text, Encoded) :- hex_bytes("%", Text, Pairs), atomics_to_string(Pairs, Encoded).
encoded_as(html, Text, Encoded) :- escaped(html_escape, Text, Encoded).
encoded_as(html_without_quotes, Text, Encoded) :- escaped(markup_escape, Text, Encoded).
encoded_as(html_names, Text, Encoded) :- escaped(named_escape, Text, Encoded).
encoded_as(html_numbers, Text, Encoded) :- escaped(numbered_escape, Text, Encoded).
encoded_as(backslash_escapes, Text, Encoded) :- escaped(backslash_escape, Text, Encoded).
encoded_as(base64, Text, Encoded) :- base64_encoded(Text, Encoded, [encoding(utf8)]).
encoded_as(hex_bytes, Text, Encoded) :- hex_bytes("", Text, Pairs), atomics_to_string(Pairs, Encoded).
encoded_as(spaced_hex_bytes, Text, Encoded) :- hex_bytes("", Text, Pairs), joined(" ", Pairs, Encoded).
encoded_as(binary_bytes, Text, Encoded) :-
    string_bytes(Text, Bytes, utf8), maplist(bits, Bytes, Groups), joined(" ", Groups, Encoded).
encoded_as(rot13, Text, Encoded) :- string_codes(Text, Codes), maplist(rotated, Codes, New), string_codes(Encoded, New).

percent_encoded(Safe, Text, Encoded) :-
    string_bytes(Text, Bytes, utf8), maplist(percent_byte(Safe), Bytes, Parts), atomics_to_string(Parts, Encoded).

percent_byte(Safe, Byte, Part) :-
    ( Byte < 128, ( alphanumeric(Byte) ; memberchk(Byte, Safe) ) -> char_code(Part, Byte) ; hex_byte("%", Byte, Part) ).

hex_bytes(Prefix, Text, Pairs) :- string_bytes(Text, Bytes, utf8), maplist(hex_byte(Prefix), Bytes, Pairs).

hex_byte(Prefix, Byte, Pair) :-
    ( Byte < 16 -> Zero = "0" ; Zero = "" ), format(string(Pair), "~w~w~16R", [Prefix, Zero, Byte]).

bits(Byte, Bits) :- format(string(Bits), "~`0t~2r~8|", [Byte]).

rotated(Code, New) :-
    (   member(A, `aA`), Place is Code - A, between(0, 25, Place) -> New is A + (Place + 13) mod 26 ; New = Code ).

%!  decoded_from(+Scheme, +Encoded, -Text) is semidet.
%
%   `misread_utf8` repairs UTF-8 that was read as Windows-1252, and keeps sound text as it is.

decoded_from(url, Encoded, Text) :-
    (   has_any(Encoded, "%")
    ->  string_bytes(Encoded, Written, utf8), phrase(percent_bytes(Bytes), Written), utf8_text(Bytes, Text)
    ;   Text = Encoded
    ).
decoded_from(url_form, Encoded, Text) :- replaced("+", " ", Encoded, Spaced), decoded_from(url, Spaced, Text).
decoded_from(html, Encoded, Text) :- without_entities(Encoded, Text).
decoded_from(backslash_escapes, Encoded, Text) :- without_backslashes(Encoded, Text).
decoded_from(misread_utf8, Misread, Text) :- repaired(Misread, Text).
decoded_from(base64, Encoded, Text) :-
    split_string(Encoded, "", "= \n", [Bare]),
    replaced("-", "+", Bare, Bare1), replaced("_", "/", Bare1, Standard),
    split_string(Standard, "", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", [""]),
    string_length(Standard, Length),
    Missing is -Length mod 4, Missing < 3,
    repeated("=", Missing, Padding),
    string_concat(Standard, Padding, Padded),
    base64_encoded(Raw, Padded, [encoding(iso_latin_1)]),
    string_codes(Raw, Bytes),
    printable_text(Bytes, Text).
decoded_from(hex_bytes, Encoded, Text) :-
    string_codes(Encoded, Codes), phrase(hex_pairs(Bytes), Codes), printable_text(Bytes, Text).
decoded_from(binary_bytes, Encoded, Text) :-
    replaced(" ", "", Encoded, Bits), string_codes(Bits, Codes), octets(Codes, Bytes), printable_text(Bytes, Text).

percent_bytes([Byte|Bytes]) --> ( "%", hex_digits(2, Byte) -> [] ; [Byte] ), !, percent_bytes(Bytes).
percent_bytes([]) --> [].

hex_pairs(Bytes) --> ( "0x" ; "\\x" ; " " ; ":" ; "-" ), !, hex_pairs(Bytes).
hex_pairs([Byte|Bytes]) --> hex_digits(2, Byte), !, hex_pairs(Bytes).
hex_pairs([]) --> [].

octets([], []).
octets([A, B, C, D, E, F, G, H|Codes], [Byte|Bytes]) :-
    foldl(add_bit, [A, B, C, D, E, F, G, H], 0, Byte), octets(Codes, Bytes).

add_bit(Code, Byte0, Byte) :- between(0'0, 0'1, Code), Byte is 2 * Byte0 + Code - 0'0.

printable_text(Bytes, Text) :-
    \+ ( member(Byte, Bytes), Byte < 32, \+ memberchk(Byte, `\t\n\r`) ), utf8_text(Bytes, Text).

%!  digest_of(+Algorithm, +Text, -Hex) is semidet.

digest_of(md5, Text, Hex) :- !, md5_hash(Text, Atom, [encoding(utf8)]), atom_string(Atom, Hex).
digest_of(Algorithm, Text, Hex) :-
    digest_length(Algorithm, _),
    !,
    sha_hash(Text, Hash, [algorithm(Algorithm), encoding(utf8)]),
    hash_atom(Hash, Atom),
    atom_string(Atom, Hex).

digest_length(md5, 32).
digest_length(sha1, 40).
digest_length(sha224, 56).
digest_length(sha256, 64).
digest_length(sha384, 96).
digest_length(sha512, 128).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, Step, Cost) :-
    shown(Values, Wanted, Examples),
    changed_example(Examples, Input, Output),
    (   escaping(Marks, Schemes),
        some_output_has(Examples, Marks),
        member(Scheme-Cost, Schemes),
        Step = encoded_as(Scheme),
        edits(Step, Examples, _)
    ;   unescaping(Examples, Scheme, Cost),
        Step = decoded_from(Scheme),
        changes(Step, Examples)
    ;   recoding(Input, Output, Step, Cost),
        gives_pieces(Step, Examples, _)
    ).

escaping("%+", [url_component-0, url_form-0.4, url_path-0.6, whole_url-0.6, percent_bytes-2.2]).
escaping("&", [html-0, html_without_quotes-0.8, html_names-0.5, html_numbers-0.8]).
escaping("\\", [backslash_escapes-0]).

unescaping(Examples, url, 0) :- some_input_has(Examples, "%").
unescaping(Examples, url_form, 0.5) :- some_input_has(Examples, "%"), some_input_has(Examples, "+").
unescaping(Examples, html, 0) :- some_input_has(Examples, "&").
unescaping(Examples, backslash_escapes, 0.5) :-
    some_input_has(Examples, "\\"), gives_pieces(decoded_from(backslash_escapes), Examples, _).
unescaping(Examples, misread_utf8, 0) :- once(( member(example(Input, _, _), Examples), \+ ascii(Input) )).

% Each is tried only where the lengths and the alphabets allow it.
recoding(Input, Output, Step, Cost) :-
    string_length(Input, From), string_length(Output, To),
    (   To =:= From, encoded_as(rot13, Input, Output), Step = encoded_as(rot13), Cost = 1
    ;   To >= 2 * From, hexadecimal(Output), member(Scheme, [hex_bytes, spaced_hex_bytes, binary_bytes]),
        Step = encoded_as(Scheme), Cost = 1
    ;   From >= 2 * To, hexadecimal(Input), member(Scheme, [hex_bytes, binary_bytes]),
        Step = decoded_from(Scheme), Cost = 1.5
    ;   3 * To >= 4 * From, To mod 4 =:= 0, \+ has_any(Output, " .,:-"), Step = encoded_as(base64), Cost = 0.5
    ;   From >= 4, 4 * To =< 3 * From, \+ has_any(Input, " .,:@"), \+ contains(Input, Output),
        Step = decoded_from(base64), Cost = 0
    ;   digest_length(Algorithm, To), hexadecimal(Output), Step = digest_of(Algorithm), Cost = 0
    ).

hexadecimal(Text) :- split_string(Text, "", "0123456789abcdefABCDEFx\\:- ", [""]).
