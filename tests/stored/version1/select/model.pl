% Select the rows of sales where its provider's Milk is "organic".

cellogic_model(select, 1).
relation(sales, table(sales, header, [column('Flavor', text), column('City', text), column('Tubs', integer), column('Provider', text)])).
relation(providers, table(providers, header, [column('Provider', text), column('Country', text), column('Milk', text)])).
output(sales, ['Flavor', 'City', 'Tubs', 'Provider']).
query(sales, [[some(parent(['Provider'], providers, ['Provider']), [value('Milk', equal(organic))])]], []).
