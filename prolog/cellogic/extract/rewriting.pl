:- module(cellogic_extract_rewriting,
          [ rewriting_cuts/3            % +Sample, +Examples, -Cuts
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(likeness, [line_likeness/6]).
:- use_module(sample).
:- use_module(tokens, [text_tokens/2, whole_occurrence/3]).
:- use_module('../background/letters', [lower_case/2]).
:- use_module('../synthesis/inspect', [program_node/2, program_part/2]).
:- autoload('../synthesis/learn', [learn_transform/4]).

/** <module> Fields that no pair of marks explains, such as a date written another way

These are tasks of `transform`, with the record's line as the one input column.
*/

%!  rewriting_cuts(+Sample, +Examples, -Cuts) is det.
%
%   As example_cuts/3.

rewriting_cuts(Sample, Examples, Cuts) :-
    sample_document(Sample, Document),
    findall([Text]-Value, ( member(Value-[Line|_], Examples), arg(Line, Document, Text) ), Pairs),
    findall([Line], member(_-[Line|_], Examples), Places),
    findall(Line, member([Line], Places), Lines),
    indexes_mask(Lines, Positive),
    line_likeness(Sample, Positive, 0, Like, _, _),
    Unseen is Like /\ \Positive,
    findall([Text], limit(60, ( mask_index(Unseen, Line), arg(Line, Document, Text) )), Others),
    (   \+ mistyped(Pairs),
        catch(learn_transform(Pairs, Others, [], learned(_, Best, Rivals, [])), error(cellogic(_, _), _), fail),
        \+ invents(Best)
    ->  findall(cut(Cost, line, Program, Places),
                ( limit(4, member(Gap-OnRow, [0-Best|Rivals])),
                  \+ invents(OnRow),
                  on_text(OnRow, Program),
                  Cost is 6 + Gap
                ),
                Cuts)
    ;   Cuts = []
    ).

% Where one value stands as typed, the others may differ from their lines only in case, signs and zeros.
mistyped(Pairs) :-
    once(( member([Line]-Typed, Pairs), whole_occurrence(Typed, Line, _) )),
    member([Text]-Value, Pairs),
    essence(Text, Written),
    essence(Value, Wanted),
    \+ sub_string(Written, _, _, _, Wanted),
    !.

essence(Text, Essence) :-
    text_tokens(Text, Tokens),
    findall(Part, ( member(Class-Token, Tokens), memberchk(Class, [letters, digits]),
                    split_string(Token, "0", "", Parts), member(Part, Parts) ), Kept),
    atomics_to_string(Kept, Joined),
    lower_case(Joined, Essence).

% Spelling out letters or digits, or telling the examples apart, would fit a typing mistake too.
invents(Program) :-
    program_part(Program, Part-_),
    (   Part = constant(Text),
        text_tokens(Text, Tokens),
        ( memberchk(letters-_, Tokens) ; memberchk(digits-_, Tokens) )
    ;   Part = conditional(_, _, _, _)
    ),
    !.

on_text(column(1), identity) :- !.
on_text(chain(column(1), Program), Program) :- !.
on_text(OnRow, Program) :-
    (   program_node(OnRow, metarule(_, _))
    ->  OnRow =.. [Name|Holes],
        maplist(on_text, Holes, Filled),
        Program =.. [Name|Filled]
    ;   Program = OnRow
    ).
