//! Which messages belong together: a union-find over the hashes of Message-IDs.

use std::collections::HashMap;

/// Messages that name a common Message-ID share a thread, even if that message is missing.
#[derive(Default)]
pub struct Threads {
    by_key: HashMap<u64, u32>,
    parents: Vec<u32>,
    ranks: Vec<u8>,
}

impl Threads {
    /// Joins the threads that have any of `keys`, and returns a node of the result.
    pub fn join(&mut self, keys: &[u64]) -> u32 {
        let known: Vec<u32> = keys.iter().filter_map(|key| self.by_key.get(key).copied()).collect();
        let node = known
            .into_iter()
            .reduce(|first, second| self.unite(first, second))
            .unwrap_or_else(|| self.add());
        self.by_key.extend(keys.iter().map(|key| (*key, node)));
        node
    }

    /// The number that all nodes of one thread share.
    pub fn root(&self, mut node: u32) -> u32 {
        while let Some(&parent) = self.parents.get(node as usize).filter(|parent| **parent != node)
        {
            node = parent;
        }
        node
    }

    /// One more than the highest node.
    pub fn nodes(&self) -> usize {
        self.parents.len()
    }

    /// The thread in which a message has or names this Message-ID.
    pub fn find(&self, key: u64) -> Option<u32> {
        self.by_key.get(&key).map(|node| self.root(*node))
    }

    fn add(&mut self) -> u32 {
        let node = self.parents.len() as u32;
        self.parents.push(node);
        self.ranks.push(0);
        node
    }

    /// By rank, so that `root` stays short without changing anything.
    fn unite(&mut self, first: u32, second: u32) -> u32 {
        let mut roots = [self.root(first) as usize, self.root(second) as usize];
        roots.sort_by_key(|root| self.ranks[*root]);
        let [low, high] = roots;
        if low != high {
            self.parents[low] = high as u32;
            self.ranks[high] = self.ranks[high].max(self.ranks[low] + 1);
        }
        high as u32
    }
}
