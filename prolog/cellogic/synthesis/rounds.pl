:- module(cellogic_rounds,
          [ search/6,                   % +Examples, +Probes, +Options, +Budget, :OnBetter, -Candidates
            quick_search/5              % +Examples, +Probes, +Options, +Budget, -Candidates
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2, memberchk/2, nextto/3]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../background/letters', [char_class/2]).
:- use_module('../relevance/strategies', [every_file/1, first_choice/5]).
:- use_module(bias, [make_bias/4]).
:- use_module(pieces, [best_candidates/3]).
:- use_module(prover, [prove/5, with_effort/2]).
:- use_module(scene, [make_scene/5]).

/** <module> Iterative deepening: in cost, in the nesting of metarules, and in background knowledge */

:- meta_predicate search(+, +, +, +, 1, -).

% round(Breadth, Depth, Floor, Effort): a round is skipped once a program scores Floor or less.
round(narrow, 0,  0, 6000000).
round(narrow, 1,  5, 3000000).
round(wide,   0, 11, 2500000).
round(wide,   1, 14, 2500000).
round(narrow, 2, 22, 2500000).

convincing_score(9).            % up to which the likely knowledge is trusted to have found the best program
convincing_lead(0.7).           % over the next program

budgets([9, 15, 27, 54, 120, 300]).

%!  search(+Examples, +Probes, +Options, +Budget, :OnBetter, -Candidates) is det.
%
%   Examples are pairs of a row and its output. Candidates are as pieces.pl has
%   them, best first. OnBetter is called on those of each round that improves.

search(Examples, Probes, Options, Budget, OnBetter, Candidates) :-
    findall(round(Breadth, Depth, Floor, Effort), round(Breadth, Depth, Floor, Effort), Rounds),
    widening_search(Rounds, Examples-Probes, Options, Budget, OnBetter, Candidates).

%!  quick_search(+Examples, +Probes, +Options, +Budget, -Candidates) is det.
%
%   The first round alone.

quick_search(Examples, Probes, Options, Budget, Candidates) :-
    widening_search([round(narrow, 0, 0, 1000000)], Examples-Probes, Options, Budget, is_list, Candidates).

widening_search(Rounds, Examples-Probes, Options, Budget, OnBetter, Candidates) :-
    first_choice(Examples, Probes, Options, Choice, Widening),
    Game = game(Examples-Probes, Options, OnBetter),
    (   settled(Widening, Rounds, Game, Choice, Budget, Found)
    ->  Candidates = Found
    ;   every_file(Everything),
        foldl(play(Game, Everything, Budget), Rounds, []-[], Candidates-_)
    ).

% Fails where Choice was too narrow.
settled(never, Rounds, Game, Choice, Budget, Candidates) :-
    foldl(play(Game, Choice, Budget), Rounds, []-[], Candidates-_).
settled(if_nothing, Rounds, Game, Choice, Budget, Candidates) :-
    settled(never, Rounds, Game, Choice, Budget, Candidates),
    Candidates \== [].
settled(if_unconvinced, [First|Later], Game, Choice, Budget, Candidates) :-
    convincing_score(Most),
    Small is min(Budget, Most + 2.5),
    play(Game, Choice, Small, First, []-[], Found-Scenes),
    Game = game(Examples-_, _, _),
    convincing(Found, Examples),
    foldl(play(Game, Choice, Budget), Later, Found-Scenes, Candidates-_).

% Any of these may show that a program stands in for knowledge that was left out: a close rival, a probe
% with no answer, an answer with a mark that no example has, or a constant that is more than a separator.
convincing([candidate(Score, _, Program, Outputs)|Rivals], Examples) :-
    convincing_score(Most),
    Score =< Most,
    convincing_lead(Lead),
    \+ ( Rivals = [candidate(Next, _, _, _)|_], Next < Score + Lead ),
    \+ memberchk(none, Outputs),
    \+ ( member(Output, Outputs), new_mark(Output, Examples) ),
    \+ ( sub_term(constant(Text), Program), \+ separator(Text) ).

new_mark(Output, Examples) :-
    string_codes(Output, Codes),
    member(Code, Codes),
    char_class(Code, other),
    char_code(Mark, Code),
    \+ ( member(_-Wanted, Examples), sub_string(Wanted, _, _, _, Mark) ).

separator(Text) :-
    string_codes(Text, Codes),
    \+ ( member(Code, Codes), char_class(Code, Class), memberchk(Class, [digit, upper, lower]) ),
    \+ nextto(Same, Same, Codes).

play(game(Rows, Options, OnBetter), Choice, Budget, round(Breadth, Depth, Floor, Effort), Best0-Scenes0, Best-Scenes) :-
    (   Best0 = [candidate(Score, _, _, _)|_] -> Bound is Score + 0.3 ; Score = Budget, Bound = Budget ),
    (   Score =< Floor
    ->  Best-Scenes = Best0-Scenes0
    ;   Rows = Examples-Probes,
        pairs_keys_values(Examples, Inputs, Wanted),
        (   memberchk(Breadth-Scene, Scenes0)
        ->  Scenes = Scenes0
        ;   make_bias(Choice, Breadth, Options, Bias),
            make_scene(Bias, Inputs, Wanted, Probes, Scene),
            Scenes = [Breadth-Scene|Scenes0]
        ),
        budgets(Budgets),
        with_effort(Effort, deepen(Budgets, Bound, Scene, Wanted, Depth, Found)),
        append(Best0, Found, Both),
        best_candidates(Both, inf, Best),
        (   Best == Best0 -> true ; call(OnBetter, Best) )
    ).

deepen([], _, _, _, _, []).
deepen([Next|Budgets], Bound, Scene, Wanted, Depth, Found) :-
    (   Depth > 0, Bound < 60 -> Budget = Bound ; Budget is min(Next, Bound) ),
    prove(Scene, Wanted, Depth, Budget, Candidates),
    (   Budget >= Bound
    ->  Found = Candidates
    ;   Candidates = [candidate(Score, _, _, _)|_]
    ->  % Once more, for the rivals that lay just past the budget.
        Wider is min(Bound, Score + 2.5),
        (   Wider > Budget -> prove(Scene, Wanted, Depth, Wider, More) ; More = [] ),
        append(Candidates, More, Found)
    ;   deepen(Budgets, Bound, Scene, Wanted, Depth, Found)
    ).
