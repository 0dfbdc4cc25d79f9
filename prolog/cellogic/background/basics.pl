:- module(cellogic_basics,
          [ column/3,                   % +N, +Row, -Text
            identity/2,                 % ?Value, ?Value
            constant/3,                 % +Text, +Input, -Text
            shorter/2                   % +Text, +Other
          ]).
:- use_module('../synthesis/registry').
:- background(core).

/** <module> The steps that every program is built from */

primitive(column(N),      [row], text, 0, ["column", N]).
primitive(identity,       [any], text, 0, [input]).
primitive(constant(Text), [any], text, 0, [quoted(Text)]).

%!  column(+N, +Row, -Text) is semidet.

column(N, Row, Text) :- arg(N, Row, Text).

%!  identity(?Value, ?Value) is det.

identity(Value, Value).

%!  constant(+Text, +Input, -Text) is det.

constant(Text, _, Text).

%!  shorter(+Text, +Other) is semidet.
%
%   Text has fewer characters. This is what makes a recursion end.

shorter(Text, Other) :- string_length(Text, Length), string_length(Other, Longer), Length < Longer.
