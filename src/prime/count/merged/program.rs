//! Turns a merged board and its steps into nodes.

use super::graph::{Graph, Vertices};
use super::nodes::{Id, Node, Nodes};
use super::order::Elimination;
use crate::bits::bits;

/// A term's count: over all rounds of its loops, the sum of a product.
pub(super) struct Program {
    pub weight: i64,
    /// The list that each loop runs over, from the outermost.
    pub loops: Vec<Id>,
    /// Vectors whose totals are factors.
    pub factors: Vec<Id>,
    /// A vector with a last factor for each number of the open vertex.
    pub open: Option<Id>,
    /// The matrices of its innermost loop that no later program needs in the same round.
    pub last_to_use: Vec<Id>,
}

impl Program {
    /// `lists` has each vertex's numbers.
    pub fn new(
        nodes: &mut Nodes,
        graph: &Graph,
        lists: &[Id],
        steps: &[Elimination],
        weight: i64,
    ) -> Self {
        let vertex = |(&list, &beside)| Vertex { list, beside, weights: vec![], links: vec![] };
        let mut builder = Builder {
            nodes,
            vertices: lists.iter().zip(&graph.beside).map(vertex).collect(),
            program: Self {
                weight,
                loops: Vec::new(),
                factors: Vec::new(),
                open: None,
                last_to_use: Vec::new(),
            },
        };
        let open = bits(graph.open).next();
        for &step in steps {
            match step {
                Elimination::Fold(vertex) => builder.fold(vertex),
                Elimination::Hold(vertex) => builder.hold(vertex, open == Some(vertex)),
            }
        }
        builder.program.open = open.map(|open| builder.vector(open));
        builder.program
    }

    /// The nodes that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = Id> {
        self.loops.iter().chain(&self.factors).chain(&self.open).copied()
    }
}

/// Its vectors and matrices keep the lists that they were made over, until they are used.
struct Vertex {
    list: Id,
    beside: Vertices,
    weights: Vec<Id>,
    /// Other vertices, and matrices with a row for each number of this one.
    links: Vec<(usize, Id)>,
}

struct Builder<'a> {
    nodes: &'a mut Nodes,
    vertices: Vec<Vertex>,
    program: Program,
}

impl Builder<'_> {
    fn fold(&mut self, vertex: usize) {
        let weights = self.weights(vertex);
        match *bits(self.linked(vertex)).collect::<Vec<_>>() {
            [] => {
                let vector = self.vector(vertex);
                self.program.factors.push(vector);
            }
            [only] => {
                let matrices = self.matrices(only, vertex);
                let sums = match (matrices.len(), self.nodes.node(matrices[0])) {
                    (1, &Node::Partners { rows, columns }) => {
                        Node::PartnerSums { rows, columns, weights }
                    }
                    _ => Node::RowSums { matrices, weights },
                };
                self.vertices[only].weights.push(self.nodes.add(sums));
            }
            [a, b] => {
                let [left, right] = [a, b].map(|end| {
                    let matrices = self.matrices(vertex, end);
                    self.nodes.times(matrices).expect("linked vertices share a matrix")
                });
                let product = self.nodes.product(left, weights, right);
                self.vertices[a].links.push((b, product));
                self.vertices[b].links.push((a, self.nodes.transposed(product)));
            }
            _ => unreachable!("only a vertex with up to two links is folded"),
        }
        self.unlink(vertex);
    }

    fn hold(&mut self, vertex: usize, is_open: bool) {
        let at_loop = self.program.loops.len();
        self.program.loops.push(self.vertices[vertex].list);
        for (other, matrix) in self.vertices[vertex].links.clone() {
            let row = Node::Row { matrix, at_loop, columns: self.nodes.columns(matrix) };
            self.vertices[other].weights.push(self.nodes.add(row));
        }
        for other in bits(self.vertices[vertex].beside) {
            let list = &mut self.vertices[other].list;
            *list = self.nodes.add(Node::Narrowed { list: *list, by_loop: at_loop });
        }
        self.vertices[vertex].list = self.nodes.add(Node::Held(at_loop));
        if !is_open {
            let weight = self.weights(vertex);
            self.program.factors.extend(weight);
        }
        self.unlink(vertex);
    }

    fn linked(&self, vertex: usize) -> Vertices {
        let Vertex { beside, links, .. } = &self.vertices[vertex];
        links.iter().fold(*beside, |linked, &(other, _)| linked | 1 << other)
    }

    fn unlink(&mut self, vertex: usize) {
        for other in &mut self.vertices {
            other.beside &= !(1 << vertex);
            other.links.retain(|&(to, _)| to != vertex);
        }
    }

    /// The product of a vertex's weights, if it has any.
    fn weights(&mut self, vertex: usize) -> Option<Id> {
        let Vertex { list, weights, .. } = &self.vertices[vertex];
        let weights = weights.iter().map(|&vector| self.nodes.subvector(vector, *list)).collect();
        self.nodes.times(weights)
    }

    fn vector(&mut self, vertex: usize) -> Id {
        let list = self.vertices[vertex].list;
        self.weights(vertex).unwrap_or_else(|| self.nodes.add(Node::Ones(list)))
    }

    /// The matrices between two vertices, with a row for each number of the first.
    fn matrices(&mut self, from: usize, to: usize) -> Vec<Id> {
        let (Vertex { list: rows, beside, links, .. }, columns) =
            (&self.vertices[from], self.vertices[to].list);
        let links = links.iter().filter(|&&(other, _)| other == to);
        let mut matrices: Vec<_> =
            links.map(|&(_, matrix)| self.nodes.submatrix(matrix, *rows, columns)).collect();
        if beside >> to & 1 == 1 {
            matrices.push(self.nodes.add(Node::Partners { rows: *rows, columns }));
        }
        matrices.sort_unstable();
        matrices
    }
}
