:- module(text_tasks_solving,
          [ lesson/3,                   % +Examples, +Others, -Lesson
            primitives/1,               % -Pairs
            attempt/4                   % +Examples, +Others, +Options, -Attempt
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(time), [call_with_time_limit/2]).
:- use_module('../../prolog/cellogic/relevance/features', [meta_features/3]).
:- use_module('../../prolog/cellogic/relevance/strategies', [primitive_name/2]).
:- use_module('../../prolog/cellogic/support/effort', [limited/3]).
:- use_module('../../prolog/cellogic/synthesis/inspect', [program_part/2]).
:- use_module('../../prolog/cellogic/synthesis/learn', [learn_transform/4]).
:- use_module('../../prolog/cellogic/synthesis/registry', [domain_module/2]).
:- use_module('../../prolog/cellogic/synthesis/run', [run_program/3]).

/** <module> What training and the benchmark ask of the learner */

%!  lesson(+Examples, +Others, -Lesson) is det.
%
%   Lesson is `[Features, Programs]`, with the features as text. For the best
%   program and each close rival, Programs has `[Answers, Primitives]`. The
%   search is bounded in inferences, so that a slow machine learns the same.

lesson(Examples, Others, [Written, Programs]) :-
    findall(Row-Output, ( member(Inputs-Output, Examples), Row =.. [row|Inputs] ), Pairs),
    findall(Row, ( member(Inputs, Others), Row =.. [row|Inputs] ), Probes),
    meta_features(Pairs, Probes, Features),
    findall(Text, ( member(Feature, Features), format(string(Text), "~q", [Feature]) ), Written),
    findall([Answers, Names],
            ( limited(learned(Examples, Others, [strategy(global)], Best, Rivals), 3 000 000, _),
              nonvar(Best),
              member(Gap-Program, [0-Best|Rivals]),
              Gap < 1.5,
              maplist(answer(Program), Others, Answers),
              findall(Name, ( program_part(Program, Step-step(_, _, _, _)), functor(Step, Name, _) ), Names) ),
            Programs).

%!  primitives(-Pairs) is det.
%
%   Pairs has `[Name, Domain]` for every primitive.

primitives(Pairs) :-
    findall([Name, Domain], ( domain_module(Domain, Module), primitive_name(Module, Name) ), Found),
    sort(Found, Pairs).

%!  attempt(+Examples, +Others, +Options, -Attempt) is det.
%
%   Attempt is `[Answers, Seconds]`: the answers for Others, and the CPU time of
%   learning. Options are the learner's, and time_limit(Seconds).

attempt(Examples, Others, Options, [Answers, Seconds]) :-
    memberchk(time_limit(Limit), Options),
    statistics(cputime, Start),
    (   catch(call_with_time_limit(Limit, learned(Examples, Others, Options, Found, _)), time_limit_exceeded, fail)
    ->  Program = Found
    ;   Program = constant("")
    ),
    statistics(cputime, End),
    Seconds is End - Start,
    maplist(answer(Program), Others, Answers).

learned(Examples, Others, Options, Program, Rivals) :-
    catch(learn_transform(Examples, Others, Options, learned(_, Program, Rivals, _)),
          error(cellogic(no_program, _), _),
          fail).

answer(Program, Inputs, Answer) :-
    Row =.. [row|Inputs],
    ( run_program(Program, Row, Output) -> Answer = Output ; Answer = "" ).
