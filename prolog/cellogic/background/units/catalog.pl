:- module(cellogic_unit_catalog,
          [ unit_facts/7,               % ?Unit, ?Dimension, ?Factor, ?Offset, ?Symbol, ?Singular, ?Plural
            spelled_unit/2,             % +Text, -Unit
            everyday_factor/3           % +Low, +High, -Factor
          ]).

/** <module> The facts about units, loaded when they are first needed */

:- dynamic loaded/1.

facts(Module) :- loaded(Module), !.
facts(Module) :-
    module_property(cellogic_unit_catalog, file(Here)),
    absolute_file_name('../facts/units.pl', File, [relative_to(Here)]),
    use_module(File, []),
    module_property(Module, file(File)),
    assertz(loaded(Module)),
    !.

%!  unit_facts(?Unit, ?Dimension, ?Factor, ?Offset, ?Symbol, ?Singular, ?Plural) is nondet.

unit_facts(Unit, Dimension, Factor, Offset, Symbol, Singular, Plural) :-
    facts(Module),
    Module:unit(Unit, Dimension, Factor, Offset, Symbol, Singular, Plural).

%!  spelled_unit(+Text, -Unit) is semidet.
%
%   Case counts only where it tells two units apart, as in Mb and MB.

spelled_unit(Text, Unit) :-
    facts(Module),
    ( Module:spelling(Text, Found) -> true ; string_lower(Text, Lower), Module:spelling(Lower, Found) -> true ),
    Unit = Found.

%!  everyday_factor(+Low, +High, -Factor) is nondet.
%
%   Factor, from Low to High, turns one everyday unit into another.

everyday_factor(Low, High, Factor) :-
    High < 10000,
    facts(Module),
    Least is float(Low),
    Most is float(High),
    Module:ratio(Approximate, Factor),
    Approximate >= Least,
    Approximate =< Most.
