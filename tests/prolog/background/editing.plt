:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(random), [random_between/3, random_member/2]).
:- use_module('../../../prolog/cellogic/background/editing').
:- use_module('../../../prolog/cellogic/background/encodings').
:- use_module('../../../prolog/cellogic/background/lists').

% gives(Step, Input, Output), where `none` is a failure.
gives(replace_text("aa", "b"), "aaaaa", "bba").
gives(replace_text("", "b"), "a", none).
gives(remove_text(", "), "a, b,c", "ab,c").
gives(replace_first("-", "+"), "a-b-c", "a+b-c").
gives(replace_last("-", "+"), "a-b-c", "a-b+c").
gives(replace_last("-", "+"), "abc", "abc").
gives(replace_each(["."-",", ","-"."]), "1.234,5", "1,234.5").
gives(replace_words(["St"-"Street"]), "Stone St.", "Stone Street.").
gives(replace_runs("-_", " "), "-a-_b__c", "a b c").
gives(replace_separators("|"), "é, b / c", "é|b|c").
gives(swap_characters("AT", "TA"), "AT-A", "TA-T").
gives(swap_characters("AT", "TA"), "ATN", none).
gives(keep_only(digits), "(01) 23", "0123").
gives(keep_only(capitals), "École Normale", "ÉN").
gives(drop_all(punctuation), "¿qué, 2?", "qué 2").
gives(drop_all(non_printing_characters), "\xFEFF\a\x200B\ b\x7\", "a b").
gives(drop_all(emoji), "é😀", "é").
gives(tidied(spaces), " a\xA0\ b\n c ", "a b c").
gives(tidied(spaces), "  ", "").
gives(tidied(typography), "“Ａ”–…", "\"A\"-...").
gives(plain_letters(without_accents), "Łódź ß e\x301\ й 東", "Lodz ss e й 東").
gives(plain_letters(with_e_for_umlauts), "Über", "Ueber").
gives(plain_letters(as_ascii), "Омск", "Omsk").
gives(plain_letters(as_ascii), "東", none).
gives(count_of(words), " a  b ", 2).
gives(count_of(words), "", 0).
gives(occurrences_of("an"), "banana", 2).
gives(strip_characters(the_end, "/"), "/a/b//", "/a/b").
gives(strip_characters(the_start, "/"), "/a/", "a/").
gives(stripped_of(leading_zeros), "000", "0").
gives(stripped_of(leading_zeros), "00.5", "0.5").
gives(stripped_of(outer_quotes), "'tis", "'tis").
gives(stripped_of(outer_quotes), "“a”", "a").
gives(without_suffix(" Ltd"), "A Ltd B", "A Ltd B").
gives(ensure_prefix("#"), "#1", "#1").
gives(ensure_prefix("#"), "", none).
gives(enclosed_by("(", ")", 2), "1) (a (b)) (c)", "c").
gives(enclosed_by("\"", "\"", -1), "\"a\" or \"b\"", "b").
gives(enclosed_by("(", ")", 1), "(open", none).
gives(without_enclosed("(", ")"), "a (b (c)), d (e) f", "a, d f").
gives(cleared_of(footnote_marks), "Peru [a]*†", "Peru").
gives(cleared_of(footnotes_to_a_number), "-2.50 [b]", "-2.50").
gives(cleared_of(footnotes_to_a_number), "n/a[4]", none).
gives(cleared_of(tags), "1 < 2 <a title=\"x>y\">b</a>", "1 < 2 b").
gives(cleared_of(tags_and_entities), "<p>a<b>b</b></p><p>&lt;c&gt;</p>", "ab <c>").
gives(cleared_of(attributes), "<a x=\"1\">b <br id=2 /></a>", "<a>b <br/></a>").
gives(cleared_of(spaces_between_tags), "<a> <b>c d</b>\n</a>", "<a><b>c d</b></a>").
gives(element_text("d"), "<d x='1'>a<d>b</d>c</d>e", "abc").
gives(padded_text(the_left, 4, "0"), "-7", "-007").
gives(padded_text(both_sides, 4, "*"), "a", "*a**").
gives(padded_text(the_right, 2, " "), "abc", "abc").
gives(padded_text(the_right, 1000000000, " "), "a", none).
gives(truncated_text(5, 2, "..."), "abcde", "abcde").
gives(truncated_text(5, 2, "..."), "abcdef", "ab...").
gives(truncated_at_word(8, "…"), "one two three", "one two…").
gives(masked_text(digits, 0, 2, "*"), "a1-234", "a*-*34").
gives(masked_text(characters, 0, 4, "*"), "1234", none).
gives(masked_text(characters_before_the_at_sign, 1, 0, "*"), "ada@x.org", "a**@x.org").
gives(grouped_text(the_right, 3, " "), "12 34567", "1 234 567").
gives(tally_of("*"), 3, "***").
gives(restyled(snake_case, digits_attached), "parseHTTP2ResponseIDs", "parse_http2_response_ids").
gives(restyled(kebab_case, digits_apart), "line2Text", "line-2-text").
gives(restyled(camel_case, digits_attached), "MAX_SIZE", "maxSize").
gives(restyled(constant_case, digits_attached), "größe µ", "GRÖSSE_µ").
gives(slug("-"), " L'été, iPhone! ", "lete-iphone").
gives(letter_cased(its_case_swapped), "aÉ1ÿ", "Aé1Ÿ").
gives(letter_cased(capitals_as_in_a_headline), "a day to think of", "A Day to Think Of").
gives(acronym(main_words, "."), "Bank of New-York", "B.N.Y.").
gives(items_of(entries), "a; b,,c", ["a", "b", "c"]).
gives(arranged(sorted), ["B10", "b9", "a", "-1.5", "10", "2"], ["-1.5", "2", "10", "a", "b9", "B10"]).
gives(arranged(without_repeats), ["b", "a", "b"], ["b", "a"]).
gives(without_items(last, 1), ["a", "b"], ["a"]).
gives(end_items(last, 3), ["a", "b"], ["a", "b"]).
gives(chosen_item(commonest), ["c", "b", "a", "a", "b"], "b").
gives(chosen_item(longest), [], none).
gives(item_at(-3), ["a", "b"], none).
gives(item_beside(after, "to"), ["go", "to", "Oslo"], "Oslo").
gives(listed_with(", and "), ["a", "b"], "a and b").
gives(listed_with(", and "), ["a", "b", "c"], "a, b, and c").
gives(value_for("id"), "uid=1 id=2 b c=3", "2 b").
gives(value_for("sum"), "sum: 1,200, n: 2", "1,200").
gives(value_for("id"), "uid=1", none).
gives(nested_value(["a", -1]), "{\"b\": {\"a\": 1}, \"a\": [0, 1.50]}", "1.50").
gives(nested_value(["a"]), "{'a': 'x\\u00e9, }'}", "xé, }").
gives(nested_value(["a"]), "{\"a\": null}", none).
gives(nested_value([2, 1]), "{{a, b}, {c d}}", "c d").
gives(nested_items([]), "[]", []).
gives(csv_field(",", 2), "a,\"b, \"\"c\"\"\",d", "b, \"c\"").
gives(csv_field(",", 2), "a,\"open", none).
gives(encoded_as(url_form), "a b+é", "a+b%2B%C3%A9").
gives(encoded_as(html_names), "é<😀", "&eacute;&lt;&#128512;").
gives(encoded_as(backslash_escapes), "é\n😀", "\\u00e9\\n\\ud83d\\ude00").
gives(encoded_as(base64), "é", "w6k=").
gives(decoded_from(url), "100% a+b%21", "100% a+b!").
gives(decoded_from(url), "caf%E9", none).
gives(decoded_from(html), "R&D &amp;lt; &#x20AC;&#146;&#xD800;&hearts;", "R&D &lt; €’&#xD800;♥").
gives(decoded_from(base64), "Pz8_", "???").
gives(decoded_from(base64), "/w==", none).
gives(decoded_from(misread_utf8), "ÃƒÂ©", "é").
gives(decoded_from(misread_utf8), "naïve", "naïve").
gives(digest_of(md5), "abc", "900150983cd24fb0d6963f7d28e17f72").
gives(digest_of(sha1), "abc", "a9993e364706816aba3e25717850c26c9cd0d89d").
gives(code_in(a_character), "ESC", 27).
gives(code_in(column_letters), "XFD", 16384).
gives(code_in(column_letters), "A1", none).
gives(code_written_as(column_letters), 702, "ZZ").
gives(character_for(hexadecimal), "U+00E9", "é").

random_text(Text) :-
    random_between(0, 12, Length),
    length(Codes, Length),
    maplist(random_code, Codes),
    string_codes(Text, Codes).

random_code(Code) :- random_member(Code, `aZ09 %+&;#<>"'\\/=\nux-éß€東😀`).

:- begin_tests(editing).

test(step, [forall(gives(Step, Input, Expected)), Outputs == Wanted]) :-
    findall(Output, call(Step, Input, Output), Outputs),
    ( Expected == none -> Wanted = [] ; Wanted = [Expected] ).

test(decoding_undoes_encoding,
     [ forall(member(To-From, [ url_component-url, whole_url-url, url_form-url_form, percent_bytes-url, html-html,
                                html_names-html, html_numbers-html, backslash_escapes-backslash_escapes, base64-base64,
                                hex_bytes-hex_bytes, spaced_hex_bytes-hex_bytes, binary_bytes-binary_bytes ])),
       Broken == [] ]) :-
    set_random(seed(1)),
    findall(Text,
            ( between(1, 200, _), random_text(Text),
              \+ ( encoded_as(To, Text, Encoded), decoded_from(From, Encoded, Back), Back == Text ) ),
            Broken).

test(column_letters_go_both_ways) :-
    forall(between(1, 1000, N), ( code_written_as(column_letters, N, Letters), code_in(column_letters, Letters, N) )).

test(no_text_raises_an_error) :-
    set_random(seed(2)),
    forall(( gives(Step, Input, _), string(Input), between(1, 40, _), random_text(Text) ),
           ignore(call(Step, Text, _))).

:- end_tests(editing).
