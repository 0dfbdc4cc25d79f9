:- module(cellogic_wrangle_headers, []).
:- use_module('../operators', [operator_family/0]).
:- operator_family.
