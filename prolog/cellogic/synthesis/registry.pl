:- module(cellogic_registry,
          [ background/1,               % +Domain
            domain_module/2,            % ?Domain, ?Module
            declared/6,                 % ?Step, ?Module, ?Inputs, ?Output, ?Cost, ?English
            program_home/3,             % +Program, -Kind, -Module
            known/4,                    % +View, +Type, -Source, -Values
            known_column/3,             % +View, -Source, -Values
            source_others/2,            % +Source, -Values
            source_cost/2,              % +Source, -Cost
            source_program/2,           % +Source, -Program
            view_option/2,              % +View, ?Option
            memo/4                      % +View, +Key, -Value, :Goal
          ]).
:- use_module(library(lists), [member/2, memberchk/2]).

/** <module> How a file of background knowledge talks to the learner

A file is a module that begins with `:- background(Domain).` Each primitive is
an ordinary semidet predicate, `name(Parameter..., Input..., Output)`, which
fails on a value that it does not fit. Text is a string, and a blank cell is
`""`. The file describes its primitives with up to five predicates of its own.
They only propose: the learner runs every proposal, and keeps what fits.

    primitive(?Step, ?InputTypes, ?OutputType, ?Cost, ?English)

Step is the name with its parameters, such as `word(N)`. The types are `text`,
`number` (an integer or a rational), `list(text)`, `list(number)`, or any other
term. A primitive of the type `test` has no output, and serves as the condition
of a branch or a filter. Cost is minus the logarithm of how likely a person is
to mean it: about 1 for an everyday step, and 5 for a rare one. English is a list
of strings, parameters, `quoted(Text)`, and `input` or `input(N)`. A ground Step
with one input is tried on every known value of its type, with no more ado.

    forward(+Type, +Values, +Wanted, -Step, -Cost)

proposes a Step with parameters for a known value. Values holds that value on
each row that has it, the examples first, and Wanted holds the examples'
outputs. Cost is that of the parameters: about the logarithm of how many others
were as likely.

    backward(+View, +Tails, -Sources, -Steps, -Cost)

proposes how the next piece of the output is made. Tails holds what is left to
explain of each example's output. The first of Steps takes the values of Sources
(one to three, from known/4), each further step takes the result of the one
before it, and the last gives text with which every tail must begin. It is called
at each place in the output, so it should look at Tails first, and fail quickly.

    inverse(+Outputs, -Step, -Inputs, -Cost)

proposes a last Step from text to text, such as padding, and the Inputs from
which it would give the examples' whole Outputs. Those are then learned in turn.

    check(?Type, -Step)

names a Step that gives back a text if it is a well-formed Type, and else fails.
Where the answers pass it, it is put after any program that does not use Type.
A check of the type `text` is added only where it turns away some row's answer.

Parameters come from saved models too. So a primitive never calls one, evaluates
one that it has not checked to be a number, or uses one as a template of format/2.
*/

:- meta_predicate memo(+, +, -, 0).

:- dynamic domain_module/2, home/4.

%!  background(+Domain) is det.
%
%   Directive: the file that is being loaded holds background knowledge of Domain.

background(Domain) :-
    prolog_load_context(module, Module),
    forall(member(Hook, [primitive/5, forward/5, backward/5, inverse/4, check/2, metarule/3]),
           ( multifile(Module:Hook), dynamic(Module:Hook) )),
    retractall(home(_, _, _, _)),
    retractall(domain_module(_, Module)),
    assertz(domain_module(Domain, Module)).

%!  domain_module(?Domain, ?Module) is nondet.

%!  declared(?Step, ?Module, ?Inputs, ?Output, ?Cost, ?English) is nondet.

declared(Step, Module, Inputs, Output, Cost, English) :-
    (   var(Step) -> domain_module(_, Module) ; program_home(Step, primitive, Module) ),
    Module:primitive(Step, Inputs, Output, Cost, English).

%!  program_home(+Program, -Kind, -Module) is semidet.
%
%   The outermost part of Program is a `primitive` or a `metarule` that Module declares.

program_home(Program, Kind, Module) :-
    functor(Program, Name, Arity),
    (   home(Name, Arity, Found, Home)
    ->  true
    ;   domain_module(_, Home),
        (   \+ \+ Home:metarule(Program, _, _) -> Found = metarule
        ;   \+ \+ Home:primitive(Program, _, _, _, _) -> Found = primitive
        )
    ->  assertz(home(Name, Arity, Found, Home))
    ),
    Kind-Module = Found-Home.

%!  known(+View, +Type, -Source, -Values) is nondet.
%
%   Source is a value of Type that can be computed from each example's row,
%   and Values lists it for each, in the order of the tails. Cheap ones come first.

known(view(_, Pool, _), Type, Source, Values) :-
    memberchk(Type-Sources, Pool),
    member(Source, Sources),
    arg(3, Source, Values).

%!  known_column(+View, -Source, -Values) is nondet.
%
%   As known/4, for the input columns as they stand.

known_column(View, Source, Values) :-
    known(View, text, Source, Values),
    arg(2, Source, Program),
    ( Program = column(_) -> true ; Program == identity ).

%!  source_others(+Source, -Values) is det.
%
%   Values holds Source on some rows with no example, and `none` where it fails.

source_others(source(_, _, _, Values), Values).

%!  source_cost(+Source, -Cost) is det.
%!  source_program(+Source, -Program) is det.

source_cost(source(Cost, _, _, _), Cost).

source_program(source(_, Program, _, _), Program).

%!  view_option(+View, ?Option) is semidet.
%
%   Option was given to the learner.

view_option(view(_, _, Options), Option) :- memberchk(Option, Options).

%!  memo(+View, +Key, -Value, :Goal) is semidet.
%
%   Goal gives Value, and runs once for each ground Key while View lasts.

memo(view(Table, _, _), Key, Value, Goal) :-
    (   trie_lookup(Table, Key, Stored)
    ->  true
    ;   ( call(Goal) -> Stored = value(Value) ; Stored = failed ),
        trie_update(Table, Key, Stored)
    ),
    Stored = value(Value).
