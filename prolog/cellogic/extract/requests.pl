:- module(cellogic_extract_requests,
          [ learning_extraction/4,      % +Texts, +Names, +Rows, -Learned
            extracting/3,               % +Extraction, +Texts, -Answer
            describing_extraction/2     % +Extraction, -Description
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [nth1/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(learn, [learn_extraction/4]).
:- use_module(program, [extraction_english/2, extraction_rows/3, extraction_text/2]).

/** <module> What the Python side of `extract` asks

A text arrives as a column of one string, and records go back as columns, since those cross in bulk.
*/

%!  learning_extraction(+Texts, +Names, +Rows, -Learned) is det.

learning_extraction([Text], Names, Rows, Learned) :- learn_extraction(Text, Names, Rows, Learned).

%!  extracting(+Extraction, +Texts, -Answer) is det.
%
%   Answer is a column of the numbers of the lines that start records, and then one for each field.

extracting(Extraction, [Text], [text_column(Starts)|Columns]) :-
    extraction_rows(Extraction, Text, Numbered),
    pairs_keys_values(Numbered, Numbers, Rows),
    maplist(number_string, Numbers, Starts),
    Extraction = extraction(_, Fields),
    findall(text_column(Values), ( nth1(Column, Fields, _), maplist(nth1(Column), Rows, Values) ), Columns).

%!  describing_extraction(+Extraction, -Description) is det.
%
%   Description is `[Prolog, English]`. Refuses whatever is not a declared primitive or test.

describing_extraction(Extraction, [Prolog, English]) :-
    extraction_text(Extraction, Prolog),
    extraction_english(Extraction, English).
