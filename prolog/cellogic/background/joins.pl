:- module(cellogic_joins,
          [ split/3,                    % +Separator, +Text, -Parts
            words/2,                    % +Text, -Words
            join/3,                     % +Separator, +Parts, -Text
            separator_in/3              % +Text, -Separator, -Cost
          ]).
:- encoding(utf8).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(lists), [member/2, memberchk/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../synthesis/registry').
:- use_module(letters, [char_class/2]).
:- background(text).

/** <module> Text as a list of parts, and back */

primitive(words,            [text],       list(text), 1.0, ["the words of", input]).
primitive(split(Separator), [text],       list(text), 1.0, ["the parts of", input, "between", quoted(Separator)]).
primitive(join(Separator),  [list(text)], text,       0.5, [input, "joined by", quoted(Separator)]).

forward(text, [Text|_], _, split(Separator), Cost) :-
    limit(4, separator_in(Text, Separator, Cost)).
forward(list(text), _, Wanted, join(Separator), Cost) :-
    joiner(Wanted, Separator, Cost).

inverse(Outputs, join(Separator), Lists, Cost) :-
    joiner(Outputs, Separator, Cost),
    maplist(unjoined(Separator), Outputs, Lists),
    memberchk([_, _|_], Lists).

joiner(_, "", 0.5).
joiner(Outputs, Separator, Cost) :-
    limit(4, distinct(Separator,
                      ( limit(3, member(Output, Outputs)),
                        (   separator_in(Output, Mark, Base),
                            (   string_concat(Mark, " ", Separator), Cost is Base + 0.1
                            ;   Separator = Mark, Cost = Base
                            )
                        ;   Separator = " ", Cost = 0.3
                        ),
                        once(sub_string(Output, _, _, _, Separator)) ))).

unjoined("", Text, Parts) :- !, string_chars(Text, Chars), maplist(atom_string, Chars, Parts).
unjoined(Separator, Text, Parts) :- atomic_list_concat(Atoms, Separator, Text), maplist(atom_string, Atoms, Parts).

%!  separator_in(+Text, -Separator, -Cost) is nondet.
%
%   Separator is a mark in Text that may divide it. The usual ones come first.

separator_in(Text, Separator, Cost) :-
    string_codes(Text, Codes),
    sort(Codes, Distinct),
    findall(Price-Mark,
            ( member(Code, Distinct),
              ( char_class(Code, other) -> true ; memberchk(Code, `\t\n`) ),
              ( memberchk(Code, `,;|/\\\t\n_-:@`) -> Price = 0.5 ; Code == 0'. -> Price = 0.7 ; Price = 1.2 ),
              string_codes(Mark, [Code]) ),
            Marks),
    keysort(Marks, Usual),
    member(Cost-Separator, Usual).

%!  split(+Separator, +Text, -Parts) is semidet.
%
%   Parts lie between the separators, and have no space round them.

split(Separator, Text, Parts) :-
    string_length(Separator, 1),
    (   Separator == " " -> Pad = "" ; Pad = " " ),
    split_string(Text, Separator, Pad, Parts).

%!  words(+Text, -Words) is det.

words(Text, Words) :-
    split_string(Text, " \t\n\r\u00A0", " \t\n\r\u00A0", Parts),
    (   memberchk("", Parts) -> exclude(==(""), Parts, Words) ; Words = Parts ).

%!  join(+Separator, +Parts, -Text) is det.

join(Separator, Parts, Text) :- atomic_list_concat(Parts, Separator, Atom), atom_string(Atom, Text).
