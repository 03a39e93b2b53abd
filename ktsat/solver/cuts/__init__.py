"""Hard graphs: a SAT solver finds 2-factors, and subtour cuts or vertex elimination narrow those down to circuits."""
