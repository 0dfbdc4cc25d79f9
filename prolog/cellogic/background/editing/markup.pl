:- module(cellogic_markup,
          [ enclosed_by/5,              % +Open, +Close, +N, +Text, -Inside
            all_enclosed/4,             % +Open, +Close, +Text, -Insides
            without_enclosed/4,         % +Open, +Close, +Text, -Rest
            cleared_of/3,               % +What, +Text, -Rest
            element_text/3              % +Name, +Text, -Inside
          ]).
:- encoding(utf8).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, memberchk/2, nth1/3, reverse/2]).
:- use_module('../../synthesis/registry').
:- use_module('../letters', [char_class/2]).
:- use_module('../encodings/escapes', [without_entities/2]).
:- use_module(evidence).
:- use_module('../strings').
:- background(editing).
:- set_prolog_flag(optimise, true).

/** <module> Brackets, quotations, footnote marks and tags

A cell holds a fragment of markup, often cut off or ill-formed, and what is not
edited must stay as it was written. So tags are found in the text, and no tree is built.
*/

primitive(enclosed_by(Open, Close, N), [text], text, 1.9,
          ["what stands between", quoted(Open), "and", quoted(Close), "in", input|Place]) :-
    ( N == 1 -> Place = [] ; N == -1 -> Place = ["the last time"] ; Place = ["at occurrence", N] ).
primitive(all_enclosed(Open, Close), [text], list(text), 2.8,
          ["each part of", input, "between", quoted(Open), "and", quoted(Close)]).
primitive(without_enclosed(Open, Close), [text], text, 2.2,
          [input, "without what stands from", quoted(Open), "to", quoted(Close)]).
primitive(cleared_of(What), [text], text, 2, [input, "without its", Words]) :- spoken(What, Words).
primitive(element_text(Name), [text], text, 2.3, ["the text of the element", quoted(Name), "in", input]).

%!  enclosed_by(+Open, +Close, +N, +Text, -Inside) is semidet.
%
%   Inside is held by the Nth outermost pair of the characters Open and Close. -1 is the last.

enclosed_by(Open, Close, N, Text, Inside) :-
    enclosures(Open, Close, Text, _, Insides),
    ( N == -1 -> reverse(Insides, [Inside|_]) ; integer(N), N > 0, nth1(N, Insides, Inside) ).

%!  all_enclosed(+Open, +Close, +Text, -Insides) is det.

all_enclosed(Open, Close, Text, Insides) :- enclosures(Open, Close, Text, _, Insides).

%!  without_enclosed(+Open, +Close, +Text, -Rest) is det.
%
%   The gap is closed as a person would close it: "a (b), c" gives "a, c".

without_enclosed(Open, Close, Text, Rest) :-
    enclosures(Open, Close, Text, Outsides, _),
    closed_up(Outsides, Rest).

closed_up([Whole], Whole) :- !.
closed_up([First|Parts], Text) :- foldl(close_gap, Parts, First, Closed), trimmed(Closed, Text).

close_gap(Right, Left, Text) :-
    (   string_concat(Bare, " ", Left),
        \+ ( string_code(1, Right, Code), alphanumeric(Code) )
    ->  string_concat(Bare, Right, Text)
    ;   string_concat(Left, Right, Text)
    ).

% Outsides is one longer than Insides. A bracket that is never closed is plain text.
enclosures(Open, Close, Text, Outsides, Insides) :-
    findall(Place-open, sub_string(Text, Place, 1, _, Open), Opens),
    findall(Place-close, sub_string(Text, Place, 1, _, Close), Closes),
    append(Closes, Opens, Marks),
    sort(1, @<, Marks, InOrder),
    ( Open == Close -> quoted_spans(InOrder, Spans) ; outer_spans(InOrder, 0, 0, Spans) ),
    stretches(Spans, 0, Text, Outsides, Insides).

quoted_spans([Start-_, End-_|Marks], [Start-End|Spans]) :- !, quoted_spans(Marks, Spans).
quoted_spans(_, []).

outer_spans([], _, _, []).
outer_spans([Place-Mark|Marks], Depth, Start, Spans) :-
    (   Mark == open
    ->  ( Depth =:= 0 -> Outer = Place ; Outer = Start ),
        Deeper is Depth + 1,
        outer_spans(Marks, Deeper, Outer, Spans)
    ;   ( Depth =:= 1 -> Spans = [Start-Place|Rest] ; Spans = Rest ),
        Higher is max(0, Depth - 1),
        outer_spans(Marks, Higher, Start, Rest)
    ).

stretches([], From, Text, [Last], []) :- sub_string(Text, From, _, 0, Last).
stretches([Start-End|Spans], From, Text, [Outside|Outsides], [Inside|Insides]) :-
    Gap is Start - From, First is Start + 1, Length is End - First, Next is End + 1,
    sub_string(Text, From, Gap, _, Outside),
    sub_string(Text, First, Length, _, Inside),
    stretches(Spans, Next, Text, Outsides, Insides).

%!  cleared_of(+What, +Text, -Rest) is semidet.
%
%   `footnotes_to_a_number` keeps the number as it was written, and fails where there is none.

cleared_of(bracketed_parts, Text, Rest) :-
    without_enclosed("(", ")", Text, Text1),
    without_enclosed("[", "]", Text1, Text2),
    without_enclosed("{", "}", Text2, Rest).
cleared_of(footnote_marks, Text, Rest) :-
    without_enclosed("[", "]", Text, Bare),
    split_string(Bare, "*†‡", "", Parts),
    closed_up(Parts, Unmarked),
    split_string(Unmarked, "", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉ§¶ ", [Rest]).
cleared_of(footnotes_to_a_number, Text, Number) :-
    cleared_of(footnote_marks, Text, Number),
    has_any(Number, "0123456789"),
    split_string(Number, "", "0123456789.,+-−%$€£ ", [""]).
cleared_of(tags, Text, Rest) :- markup(Text, Items), texts(Items, Parts), atomics_to_string(Parts, Rest).
cleared_of(tags_and_extra_spaces, Text, Rest) :-
    markup(Text, Items),
    maplist(shown_as, Items, Parts),
    atomics_to_string(Parts, Spaced),
    blanks(Blanks), pieces(Blanks, Spaced, Words), joined(" ", Words, Rest).
cleared_of(tags_and_entities, Text, Rest) :-
    cleared_of(tags_and_extra_spaces, Text, Bare), without_entities(Bare, Rest).
cleared_of(attributes, Text, Rest) :-
    markup(Text, Items), maplist(without_attributes, Items, Parts), atomics_to_string(Parts, Rest).
cleared_of(spaces_between_tags, Text, Rest) :-
    markup(Text, Items), maplist(without_blank, Items, Parts), atomics_to_string(Parts, Rest).

texts([], []).
texts([Item|Items], Texts) :- ( Item = text(Text) -> Texts = [Text|Rest] ; Texts = Rest ), texts(Items, Rest).

% A browser parts the words on the two sides of a block's edge.
shown_as(text(Text), Text).
shown_as(tag(Tag), Gap) :-
    tag_name(Tag, Written),
    split_string(Written, "", "/", [Bare]),
    string_lower(Bare, Name),
    (   memberchk(Name, ["a", "b", "code", "em", "font", "i", "mark", "s",
                         "small", "span", "strong", "sub", "sup", "u"])
    ->  Gap = ""
    ;   Gap = " "
    ).

without_attributes(text(Text), Text).
without_attributes(tag(Tag), Bare) :-
    tag_name(Tag, Name),
    (   ( Name == Tag ; string_code(1, Tag, Code), memberchk(Code, `!?`) ) -> Kept = Tag
    ;   sub_string(Tag, _, 1, 0, "/") -> string_concat(Name, "/", Kept)
    ;   Kept = Name
    ),
    atomics_to_string([<, Kept, >], Bare).

without_blank(text(Text), Kept) :- ( trimmed(Text, "") -> Kept = "" ; Kept = Text ).
without_blank(tag(Tag), Written) :- atomics_to_string([<, Tag, >], Written).

tag_name(Tag, Name) :- split_string(Tag, " \t\n\r", "", [Name|_]).

% Items holds text(Text) and tag(Inside). The signs in "1 < 2 and 3 > 2" are text.
markup(Text, [text(First)|Items]) :- split_string(Text, "<", "", [First|Parts]), foldl(markup_part, Parts, Items, []).

markup_part(Part, Items0, Items) :-
    (   string_code(1, Part, Code),
        ( memberchk(Code, `/!?`) -> true ; char_class(Code, Class), memberchk(Class, [upper, lower]) ),
        tag_end(Part, Length, Left)
    ->  sub_string(Part, 0, Length, _, Tag),
        sub_string(Part, _, Left, 0, Text),
        Items0 = [tag(Tag), text(Text)|Items]
    ;   string_concat("<", Part, Text),
        Items0 = [text(Text)|Items]
    ).

% A ">" inside a quoted attribute does not end the tag.
tag_end(Part, Length, Left) :-
    sub_string(Part, Length, 1, Left, ">"),
    sub_string(Part, 0, Length, _, Tag),
    split_string(Tag, "\"", "", Stretches),
    length(Stretches, Count),
    Count mod 2 =:= 1,
    !.

%!  element_text(+Name, +Text, -Inside) is semidet.
%
%   Inside is the text of the first element of that name, without the tags within it.

element_text(Name, Text, Inside) :-
    markup(Text, Items),
    string_concat("/", Name, End),
    once(( append(_, [tag(Tag)|After], Items), tag_name(Tag, Name) )),
    \+ sub_string(Tag, _, 1, 0, "/"),
    element_items(After, Name, End, 0, Within),
    texts(Within, Parts),
    atomics_to_string(Parts, Spaced),
    trimmed(Spaced, Inside).

element_items([tag(End)|_], _, End, 0, []) :- !.
element_items([Item|Items], Name, End, Depth0, [Item|Within]) :-
    (   Item == tag(End) -> Depth is Depth0 - 1
    ;   Item = tag(Tag), tag_name(Tag, Name) -> Depth is Depth0 + 1
    ;   Depth = Depth0
    ),
    element_items(Items, Name, End, Depth, Within).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, Step, Cost) :-
    shown(Values, Wanted, Examples),
    some_input_has(Examples, "([{<\"'“«*†‡⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉ§¶"),
    markup_step(Examples, Step, Cost).

markup_step(Examples, Step, Cost) :-
    member(Open-Close, ["("-")", "["-"]", "{"-"}", "<"-">", "\""-"\"", "'"-"'", "“"-"”", "«"-"»"]),
    some_input_has(Examples, Open),
    (   member(N-Own, [1-0, -1-0.6, 2-1.2, 3-1.8]),
        Step = enclosed_by(Open, Close, N),
        gives_pieces(Step, Examples, _),
        % In a record, a key says more than a count of quotes.
        ( Examples = [example(Input, _, _)|_], contains(Input, "\":") -> Cost is Own + 3 ; Cost = Own )
    ;   Step = all_enclosed(Open, Close), Cost = 0,
        once(( member(example(Input, Output, _), Examples), call(Step, Input, [First, Second|_]),
               contains(Output, First), contains(Output, Second) ))
    ;   Step = without_enclosed(Open, Close),
        edits(Step, Examples, _),
        ( Open == "<" -> Cost = 2 ; Cost = 0 )
    ).
markup_step(Examples, cleared_of(What), Cost) :-
    (   edits(cleared_of(footnotes_to_a_number), Examples, _)
    ->  What = footnotes_to_a_number, Cost = -1.5
    ;   member(What-Cost, [bracketed_parts-0.8, footnote_marks-0.4]),
        edits(cleared_of(What), Examples, _)
    ).
markup_step(Examples, Step, Cost) :-
    once(( member(example(Input, _, _), Examples), markup(Input, Items), memberchk(tag(_), Items) )),
    (   Step = cleared_of(tags), Cost = 0
    ;   member(What-Cost, [tags_and_entities-(-0.3), tags_and_extra_spaces-(-0.2),
                           attributes-0.5, spaces_between_tags-0.5]),
        Step = cleared_of(What),
        edits(Step, Examples, _)
    ;   setof(Name, Tag^( member(tag(Tag), Items), tag_name(Tag, Name) ), Names),
        member(Name, Names),
        Step = element_text(Name),
        gives_pieces(Step, Examples, _),
        Cost = 0
    ).
