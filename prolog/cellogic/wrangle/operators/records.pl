:- module(cellogic_wrangle_records, []).
:- use_module('../operators', [operator_family/0]).
:- operator_family.
