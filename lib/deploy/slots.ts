/** Lets only so many do something at once. They get their turns by rank, and then in the order that they asked. */
export class Slots {
  private readonly queue: { rank: number; wake: () => void }[] = [];

  constructor(private free: number) {}

  async within<T>(work: () => Promise<T>, rank = 0): Promise<T> {
    await this.take(rank);
    try {
      return await work();
    } finally {
      this.give();
    }
  }

  /** For work `within` a slot: lends that slot to others while `work` runs. */
  async outside<T>(work: () => Promise<T>): Promise<T> {
    this.give();
    try {
      return await work();
    } finally {
      await this.take();
    }
  }

  private async take(rank = 0): Promise<void> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((wake) => this.queue.push({ rank, wake }));
  }

  private give(): void {
    const next = this.queue.sort((a, b) => a.rank - b.rank).shift();
    if (next) next.wake();
    else this.free++;
  }
}
