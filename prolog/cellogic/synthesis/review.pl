:- module(cellogic_review,
          [ reviewed/4                  % +Examples, +Probes, +Candidates, -Reviewed
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, include/3, maplist/3]).
:- use_module(library(lists), [member/2, memberchk/2, selectchk/3]).
:- use_module('../background/editing/evidence', [ascii/1]).
:- use_module('../background/strings', [joined/3, word_tokens/2]).
:- set_prolog_flag(optimise, true).

/** <module> What only a whole program shows

The search scores a program piece by piece. Here its best few are scored again, on
habits that every example has and that a row's answer should have too.
*/

habit(keeps_every_word, 3.0).
habit(repeats_no_word, 3.0).

longest_row(300).               % characters, past which words are not compared
constant_lead(2.5).             % that a constant needs over a program that reads the row

%!  reviewed(+Examples, +Probes, +Candidates, -Reviewed) is det.
%
%   Reviewed are the Candidates with new scores, best first.

reviewed(_, _, [Only], [Only]) :- !.
reviewed(Examples, Probes, Candidates, Reviewed) :-
    findall(Habit-Weight,
            ( habit(Habit, Weight),
              forall(member(Row-Output, Examples),
                     ( row_words(Row, Given), string_lower(Output, Answer), has_habit(Habit, Given, Answer) )) ),
            Habits),
    maplist(rescored(Habits, Probes), Candidates, Rescored),
    msort(Rescored, Ranked),
    constant_behind(Ranked, Reviewed).

rescored(Habits, Probes, candidate(Score0, Cost, Program, Outputs), candidate(Score, Cost, Program, Outputs)) :-
    foldl(add_breaches(Habits), Probes, Outputs, 0, Sum),
    length(Probes, Count),
    Score is Score0 + Sum/(Count + 1).

% A row with no answer keeps no word, so that failing is no way out.
add_breaches(Habits, Row, Output, Sum0, Sum) :-
    (   row_words(Row, Given)
    ->  ( Output == none -> Answer = "" ; string_lower(Output, Answer) ),
        foldl(add_breach(Given, Answer), Habits, Sum0, Sum)
    ;   Sum = Sum0
    ).

add_breach(Given, Answer, Habit-Weight, Sum0, Sum) :-
    ( has_habit(Habit, Given, Answer) -> Sum = Sum0 ; Sum is Sum0 + Weight ).

has_habit(keeps_every_word, Given, Answer) :- forall(member(Word, Given), sub_string(Answer, _, _, _, Word)).
has_habit(repeats_no_word, Given, Answer) :-
    long_words(Answer, Words),
    \+ ( left_over(Given, Words, Extra), member(Word, Extra), memberchk(Word, Given) ).

left_over([], Words, Words).
left_over([Word|Given], Words, Extra) :-
    ( selectchk(Word, Words, Rest) -> true ; Rest = Words ),
    left_over(Given, Rest, Extra).

row_words(Row, Words) :-
    Row =.. [_|Cells],
    joined(" ", Cells, Text),
    string_length(Text, Length), longest_row(Most), Length =< Most,
    string_lower(Text, Lower),
    long_words(Lower, Words).

% A number is rightly rounded, an initial dropped, and an accent taken off.
long_words(Text, Words) :- word_tokens(Text, Tokens), include(long_word, Tokens, Words).

long_word(Token) :- string_code(2, Token, Code), Code > 0'9, ascii(Token).

% Nobody types an example to have it repeated. The constant stays as the closest rival, so each other answer is a doubt.
constant_behind([candidate(Score, Cost, constant(Text), Outputs), Next|Others], Reviewed) :-
    Next = candidate(NextScore, _, _, Answers),
    constant_lead(Lead), NextScore < Score + Lead,
    \+ memberchk(none, Answers),
    !,
    Reviewed = [Next, candidate(NextScore, Cost, constant(Text), Outputs)|Others].
constant_behind(Candidates, Candidates).
