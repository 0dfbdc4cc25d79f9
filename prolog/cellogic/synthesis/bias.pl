:- module(cellogic_bias,
          [ make_bias/4,                % +Choice, +Breadth, +Options, -Bias
            narrowed/2,                 % +Bias, -Narrow
            bias_breadth/2,             % +Bias, ?Breadth
            bias_options/2,             % +Bias, -Options
            bias_module/2,              % +Bias, -Module
            bias_step/5,                % +Bias, +Step, -Inputs, -Output, -Cost
            bias_plain_step/5,          % +Bias, ?Inputs, -Step, -Output, -Cost
            bias_metarule/4             % +Bias, -Program, -Cost, -Clauses
          ]).
:- use_module(library(lists), [member/2, memberchk/2]).
:- use_module(registry, [declared/6]).

/** <module> The background knowledge that one round of the search may use */

%!  make_bias(+Choice, +Breadth, +Options, -Bias) is det.
%
%   Choice is as relevance/strategies.pl has it. In a round whose Breadth is
%   `wide` and not `narrow`, parts of a text are read further.

make_bias(choice(Modules, Dropped), Breadth, Options, bias(Modules, Dropped, Plain, Breadth, Options)) :-
    findall(plain(Inputs, Step, Output, Cost),
            ( member(Module, Modules),
              catch(Module:primitive(Step, Inputs, Output, Cost, _), error(_, _), fail),
              ground(Step),
              kept(Step, Dropped) ),
            Plain).

kept(Step, Dropped) :- functor(Step, Name, _), \+ memberchk(Name, Dropped).

%!  narrowed(+Bias, -Narrow) is det.

narrowed(bias(Modules, Dropped, Plain, _, Options), bias(Modules, Dropped, Plain, narrow, Options)).

%!  bias_breadth(+Bias, ?Breadth) is semidet.
%!  bias_options(+Bias, -Options) is det.
%!  bias_module(+Bias, -Module) is nondet.

bias_breadth(bias(_, _, _, Breadth, _), Breadth).

bias_options(bias(_, _, _, _, Options), Options).

bias_module(bias(Modules, _, _, _, _), Module) :- member(Module, Modules).

%!  bias_step(+Bias, +Step, -Inputs, -Output, -Cost) is semidet.

bias_step(bias(_, Dropped, _, _, _), Step, Inputs, Output, Cost) :-
    kept(Step, Dropped),
    declared(Step, _, Inputs, Found, Cost, _),
    !,
    Output = Found.

%!  bias_plain_step(+Bias, ?Inputs, -Step, -Output, -Cost) is nondet.
%
%   Step has no parameters to find.

bias_plain_step(bias(_, _, Plain, _, _), Inputs, Step, Output, Cost) :-
    member(plain(Inputs, Step, Output, Cost), Plain).

%!  bias_metarule(+Bias, -Program, -Cost, -Clauses) is nondet.

bias_metarule(Bias, Program, Cost, Module-Clauses) :-
    bias_module(Bias, Module),
    Module:metarule(Program, Cost, Clauses).
