:- module(cellogic_wrangle_blocks, []).
:- use_module('../operators', [operator_family/0]).
:- operator_family.
