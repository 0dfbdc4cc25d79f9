:- module(cellogic_bias,
          [ make_bias/4,                % +Domains, +Breadth, +Options, -Bias
            narrowed/2,                 % +Bias, -Narrow
            bias_breadth/2,             % +Bias, ?Breadth
            bias_options/2,             % +Bias, -Options
            bias_module/2,              % +Bias, -Module
            bias_step/5,                % +Bias, +Step, -Inputs, -Output, -Cost
            bias_plain_step/5,          % +Bias, ?Inputs, -Step, -Output, -Cost
            bias_metarule/4             % +Bias, -Program, -Cost, -Clauses
          ]).
:- use_module(library(lists), [member/2, memberchk/2]).
:- use_module(registry, [declared/6, domain_module/2]).

/** <module> The background knowledge that one round of the search may use */

%!  make_bias(+Domains, +Breadth, +Options, -Bias) is det.
%
%   Domains is a list, or `all`. In a round whose Breadth is `wide` and not
%   `narrow`, parts of a text are read further.

make_bias(Domains, Breadth, Options, bias(Modules, Plain, Breadth, Options)) :-
    findall(Module,
            ( domain_module(Domain, Module), once(( Domains == all ; memberchk(Domain, [core|Domains]) )) ),
            Modules),
    findall(plain(Inputs, Step, Output, Cost),
            ( member(Module, Modules),
              catch(Module:primitive(Step, Inputs, Output, Cost, _), error(_, _), fail),
              ground(Step) ),
            Plain).

%!  narrowed(+Bias, -Narrow) is det.

narrowed(bias(Modules, Plain, _, Options), bias(Modules, Plain, narrow, Options)).

%!  bias_breadth(+Bias, ?Breadth) is semidet.
%!  bias_options(+Bias, -Options) is det.
%!  bias_module(+Bias, -Module) is nondet.

bias_breadth(bias(_, _, Breadth, _), Breadth).

bias_options(bias(_, _, _, Options), Options).

bias_module(bias(Modules, _, _, _), Module) :- member(Module, Modules).

%!  bias_step(+Bias, +Step, -Inputs, -Output, -Cost) is semidet.

bias_step(_, Step, Inputs, Output, Cost) :- declared(Step, _, Inputs, Found, Cost, _), !, Output = Found.

%!  bias_plain_step(+Bias, ?Inputs, -Step, -Output, -Cost) is nondet.
%
%   Step has no parameters to find.

bias_plain_step(bias(_, Plain, _, _), Inputs, Step, Output, Cost) :- member(plain(Inputs, Step, Output, Cost), Plain).

%!  bias_metarule(+Bias, -Program, -Cost, -Clauses) is nondet.

bias_metarule(Bias, Program, Cost, Module-Clauses) :-
    bias_module(Bias, Module),
    Module:metarule(Program, Cost, Clauses).
