:- module(recursive_operators,
          [ task_operators/3,           % +Task, +Examples, -Operators
            head_modes/2,               % +Operators, -Modes
            inversion/5,                % +Module, +Operators, +Op, +Position, -How
            guess/4                     % +How, +Output, +Others, -Input
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, clumped/2, last/2, list_to_set/2, member/2, nextto/3, nth0/3,
                               nth1/3, nth1/4, reverse/2, select/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module(work, [answers/3, memo/3]).

/** <module> How each background predicate can be called

An operator is op(Name, Modes), with an in(Type) or out(Type) for each argument. Where the bias gives no type or no
direction, the predicate is tried on values from the examples, and a way to call it is kept if it gives a few ground
answers and no error.
*/

pool_size(40).
probes(40).

%!  task_operators(+Task, +Examples, -Operators) is det.
%   Operators is a dict: `ops`, `tests` (a Name-Types for each call with all arguments given), `constants`
%   (Type-Value), `pool` (Type-Values, for probing), and the head's `types` and `directions`.
task_operators(Task, Examples, operators{ops: Ops, tests: Tests, constants: Constants, pool: Pool, types: Types,
                                         directions: Directions}) :-
    task{module: Module, head: pred(_, _, Declared, Directions), body: Body0} :< Task,
    (   memberchk(any, Declared)
    ->  example_kinds(Examples, Types), maplist(untyped, Body0, Body)
    ;   Types = Declared, Body = Body0
    ),
    findall(Type-Value, ( member(Example, Examples), nth1(Position, Types, Type), arg(Position, Example, Value) ),
            Seen),
    grow_pool(3, Module, Body, Seen, Pool),
    findall(Rank-Call, ( member(Pred, Body), way_to_call(Module, Pool, Pred, Call),
                         looseness(Module, Pool, Call, Rank) ), Ranked),
    keysort(Ranked, Sorted),
    pairs_values(Sorted, Calls),
    findall(Op, ( member(usable(Op), Calls), Op = op(_, Modes), memberchk(out(_), Modes) ), Ops),
    findall(Name-Signature, ( member(Call, Calls), arg(1, Call, op(Name, Modes)), maplist(arg(1), Modes, Signature) ),
            Signatures),
    list_to_set(Signatures, Tests),
    constants(Task, Pool, Constants).

untyped(pred(Name, Arity, _, Directions), pred(Name, Arity, Types, Directions)) :-
    length(Types, Arity),
    maplist(=(any), Types).

example_kinds(Examples, Kinds) :-
    last(Examples, Example),
    functor(Example, _, Arity),
    findall(Kind, ( between(1, Arity, Position),
                    findall(Value, ( member(Each, Examples), arg(Position, Each, Value) ), Values),
                    ( member(Value, Values), Value \== [] -> kind(Value, Kind) ; Kind = list ) ), Kinds).

kind(Value, Kind) :-
    (   is_list(Value) -> ( member(Element, Value), is_list(Element) -> Kind = lists ; Kind = list )
    ;   number(Value) -> Kind = number
    ;   atomic(Value) -> Kind = atom
    ;   Value = [_|_] -> Kind = improper
    ;   compound_name_arity(Value, Name, Arity), Kind = Name/Arity
    ).

%   Values of the types that the head lacks come from calling the background on those that it has.
grow_pool(Rounds, Module, Body, Seen, Pool) :-
    pooled(Seen, Pool0),
    findall(Type-Value,
            (   Rounds > 0, member(Pred, Body), typing(Pool0, Pred, op(Name, Modes)),
                \+ \+ ( member(out(Type), Modes), ( var(Type) -> true ; \+ memberchk(Type-_, Pool0) ) ),
                trial(Module, Pool0, 6, op(Name, Modes), Answers),
                member(Arguments, Answers), nth1(Position, Modes, out(Type)), nth1(Position, Arguments, Value),
                ( var(Type) -> new_type(Pool0, Value, Type) ; \+ memberchk(Type-_, Pool0) )
            ), New),
    (   New == []
    ->  Pool = Pool0
    ;   append(Seen, New, More), Left is Rounds - 1, grow_pool(Left, Module, Body, More, Pool)
    ).

% Lists of lists, and the like, exist only if the examples show them.
new_type(Pool, Value, Kind) :-
    kind(Value, Kind),
    \+ type_of(Pool, Value, _),
    once(( atomic(Value) ; member(_-Values, Pool), member(Whole, Values), is_list(Whole), memberchk(Value, Whole) )).

type_of(Pool, Value, Type) :-
    kind(Value, Kind),
    member(Type-Values, Pool),
    once(( member(Known, Values), ( Value == [] -> is_list(Known) ; Known \== [], kind(Known, Kind) ) )).

pooled(Seen, Pool) :-
    list_to_set(Seen, Distinct),
    keysort(Distinct, Sorted),
    group_pairs_by_key(Sorted, Groups),
    pool_size(Size),
    findall(Type-Values, ( member(Type-All, Groups), first(Size, All, Values) ), Pool).

%   The types of outputs that the bias leaves open stay unbound.
typing(Pool, pred(Name, _, Types, Directions), op(Name, Modes)) :-
    maplist(mode(Pool), Types, Directions, Modes).

mode(Pool, Declared, Direction, in(Type)) :-
    Direction \== out,
    ( Declared == any -> member(Type-_, Pool) ; Type = Declared ).
mode(_, Declared, Direction, out(Type)) :-
    Direction \== in,
    ( Declared == any -> true ; Type = Declared ).

%   Call is usable(Op), or typed(Op) if it shows only which types the predicate takes.
way_to_call(_, _, pred(Name, _, Types, _), typed(op(Name, Modes))) :-
    \+ memberchk(any, Types),
    maplist(head_mode(in), Types, Modes).
% A test such as empty/1 may hold of no value in the examples, and only of what they lead to.
way_to_call(Module, Pool, pred(Name, 1, [any], [in]), typed(op(Name, [in(Type)]))) :-
    Goal =.. [Name, Value],
    answers(Value, Module:Goal, [First|_]),
    type_of(Pool, First, Type).
way_to_call(Module, Pool, Pred, Call) :-
    Pred = pred(_, Arity, Types, Directions),
    typing(Pool, Pred, Op),
    Op = op(_, Modes),
    (   \+ memberchk(any, Types), \+ memberchk(any, Directions)
    ->  Call = usable(Op)
    ;   % A wide predicate has too many modes to try those with several outputs.
        \+ ( Arity > 4, memberchk(any, Directions), append(_, [out(_)|Later], Modes), memberchk(out(_), Later) ),
        probes(Probes),
        trial(Module, Pool, Probes, Op, Answers),
        last(Answers, Arguments),
        maplist(output_type(Pool), Modes, Arguments),
        length(Answers, Count),
        ( ( memberchk(in(_), Modes) ; Count =< 2 ) -> Call = usable(Op) ; Call = typed(Op) )
    ).

%   Of two literals that do the same on the examples the first is kept, so the stricter come first: `one` before `odd`,
%   and `head` before `element`.
looseness(Module, Pool, Call, Rank) :-
    (   Call = usable(Op), Op = op(_, Modes), memberchk(out(_), Modes)
    ->  (   \+ memberchk(in(_), Modes) -> Rank = 0
        ;   trial(Module, Pool, 4, Op, Answers), \+ two_answers(Module, Op, Answers) -> Rank = 1
        ;   Rank = 3
        )
    ;   Rank = 2
    ).

two_answers(_, op(_, Modes), Answers) :-
    nextto(One, Other, Answers),
    One \== Other,
    maplist(same_input, Modes, One, Other).
% A member/2 with a cut gives one answer, and accepts others.
two_answers(Module, op(Name, Modes), Answers) :-
    member(Arguments, Answers),
    nth1(Position, Modes, out(_)),
    nth1(Position, Arguments, Answer, Inputs),
    member(List, Inputs), is_list(List), last(List, Other), Other \== Answer,
    nth1(Position, Changed, Other, Inputs),
    Goal =.. [Name|Changed],
    answers(holds, Module:Goal, [holds]).

same_input(Mode, One, Other) :- ( Mode = in(_) -> One == Other ; true ).

output_type(Pool, Mode, Value) :- ( Mode = out(Type), var(Type) -> type_of(Pool, Value, Type) ; true ).

%   The calls of Op that succeed on some inputs from the pool. Fails if the background misbehaves on any. A table may
%   hold for few values, so one with a single input is tried on all of them.
trial(Module, Pool, Probes, op(Name, Modes), Answers) :-
    include(is_input, Modes, Inputs),
    (   Inputs == [] -> Count = 1
    ;   Inputs = [in(Type)] -> memberchk(Type-Values, Pool), length(Values, Count)
    ;   Count = Probes
    ),
    findall(Arguments, ( between(1, Count, Probe), probe(Modes, Pool, Probe, 0, Arguments) ), Calls),
    foldl(add_answers(Module, Name), Calls, [], Answers).

is_input(in(_)).

add_answers(Module, Name, Arguments, Answers0, Answers) :-
    Goal =.. [Name|Arguments],
    answers(Arguments, Module:Goal, New),
    append(New, Answers0, Answers).

% Each further input walks the pool at another pace, so that equal, smaller and larger pairs all occur.
probe([], _, _, _, []).
probe([out(_)|Modes], Pool, Probe, Input, [_|Arguments]) :- probe(Modes, Pool, Probe, Input, Arguments).
probe([in(Type)|Modes], Pool, Probe, Input, [Value|Arguments]) :-
    memberchk(Type-Values, Pool),
    length(Values, Count),
    Index is (Probe + Input * (Probe // 2) * (Input + 2)) mod Count,
    nth0(Index, Values, Value),
    Next is Input + 1,
    probe(Modes, Pool, Probe, Next, Arguments).

%   Open constants are the values that most positive examples hold.
constants(Task, Pool, Constants) :-
    task{constants: Declared, open_constants: Open, pos: Positives} :< Task,
    findall(Type-Value, ( member(Given-Value, Declared),
                          ( memberchk(Given-_, Pool) -> Type = Given ; type_of(Pool, Value, Type) ) ), Typed),
    findall(Type-Value, ( Open == true, usual_value(Positives, Value), type_of(Pool, Value, Type) ), Usual),
    append(Typed, Usual, All),
    list_to_set(All, Constants).

usual_value(_, []).
usual_value(_, 0).
usual_value(Positives, Value) :-
    first(50, Positives, Some),
    findall(Part, ( member(Example, Some), setof(Each, atomic_part(Example, Each), Parts), member(Part, Parts) ), All),
    msort(All, Sorted),
    clumped(Sorted, Counts),
    sort(2, @>=, Counts, Ranked),
    first(3, Ranked, Top),
    length(Some, Total),
    member(Value-Count, Top),
    Count >= 3, Count * 2 >= Total.

atomic_part(Term, Part) :-
    arg(_, Term, Argument),
    ( compound(Argument) -> atomic_part(Argument, Part) ; Argument \== [], Part = Argument ).

%!  head_modes(+Operators, -Modes) is multi.
%   The ways to read the head. Without directions, the last argument is first taken for the output.
head_modes(Operators, Modes) :-
    operators{types: Types, directions: Directions} :< Operators,
    (   append(Before, [any], Directions), Before \== [], \+ memberchk(out, Before),
        append(Before, [out], Reading)
    ;   Reading = Directions
    ),
    maplist(head_mode, Reading, Types, Modes).

head_mode(Direction, Type, Mode) :- ( Direction == out -> Mode = out(Type) ; Mode = in(Type) ).

%!  inversion(+Module, +Operators, +Op, +Position, -How) is det.
%   How to find the input at Position from Op's other arguments: `call`, if the predicate runs backwards, and otherwise
%   guess(Values), for guess/4.
inversion(Module, Operators, Op, Position, How) :-
    get_dict(pool, Operators, Pool),
    Op = op(Name, Modes),
    nth1(Position, Modes, in(Type)),
    memo(inversion(Op, Position), How,
         (   trial(Module, Pool, 6, Op, Answers), first(6, Answers, Some), Some \== [],
             forall(member(Arguments, Some), runs_backwards(Module, Name, Position, Arguments))
         ->  How = call
         ;   ( memberchk(Type-Values, Pool) -> true ; Values = [] ),
             How = guess(Values)
         )).

runs_backwards(Module, Name, Position, Arguments) :-
    nth1(Position, Arguments, Input, Others),
    nth1(Position, Open, Unknown, Others),
    Goal =.. [Name|Open],
    answers(Unknown, Module:Goal, Inputs),
    memberchk(Input, Inputs).

%!  guess(+How, +Output, +Others, -Input) is nondet.
%   Inputs that might give Output beside the inputs Others. The caller checks each by calling the predicate.
guess(guess(Known), Output, Others, Input) :-
    findall(Guess, near(Output, Others, Known, Guess), Guesses),
    sort(Guesses, Distinct),
    member(Input, Distinct).

near(Output, _, _, Output).
near(Output, Others, Known, Input) :-
    (   number(Output)
    ->  ( member(Other, Others), number(Other) ; Others == [], member(Other, [1, 2]) ),
        ( Input is Output - Other ; Input is Output + Other ; Other =\= 0, Input is Output / Other ),
        ( integer(Output) -> integer(Input) ; true ),
        ( Input >= 0 -> true ; member(Value, [Output|Known]), number(Value), Value < 0 -> true )
    ;   is_list(Output)
    ->  near_list(Output, Others, Input)
    ;   Output =.. [Name|Parts], Parts \== [],
        nth1(Position, Parts, Part, Rest), near(Part, Others, [], Changed),
        nth1(Position, Nearby, Changed, Rest), Input =.. [Name|Nearby]
    ;   member(Input, Known)
    ).

near_list([_|Tail], _, Tail).
near_list(Output, _, Input) :- append(Input, [_], Output).
near_list(Output, [], Input) :- reverse(Output, Input).
near_list(Output, Others, Input) :-
    member(Other, Others),
    (   is_list(Other)
    ->  ( append(Other, Input, Output) ; append(Input, Other, Output) )
    ;   select(Other, Output, Input)
    ).
