// A game in C++11: a wolf crosses a pasture, and the sheep that smell it run.
#include <copse.h>

#include <cmath>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

namespace
{

const char *const sheep_tree = R"(
tree: sheep
blackboard: {Wolf: actor}
root:
  type: selector
  children:
    - type: action
      action: Flee
      params: {speed: 8, seconds: 1}
      decorators:
        - {type: custom, condition: Smells, params: {whom: {key: Wolf}, within: 5}, aborts: lower_priority}
    - {type: action, action: Graze}
)";

const float step = 0.25F;

struct Animal {
    const char *name;
    copse_actor actor;
    copse_vec3 position, velocity;
    uint64_t flight; // The run of its Flee action.
    double seconds_left;
};

class Pasture
{
  public:
    Pasture()
    {
        copse_client_def service = copse_default_client_def();
        service.private_daemon = true;
        copse_client *connected;
        copse_status status = copse_connect(&service, &connected);
        client.reset(connected); // Even after a failure: it holds the cause.
        must(status);
        must(copse_push_tree_texts(client.get(), &sheep_tree, 1));

        copse_world_def def = copse_default_world_def();
        def.name = "pasture";
        def.unit = COPSE_UNIT_M;
        def.events = COPSE_SUBSCRIBE(COPSE_EVENT_START) | COPSE_SUBSCRIBE(COPSE_EVENT_ABORT);
        def.check_context = this;
        def.check = [](void *self, copse_world *, const copse_question *asked, size_t count, bool *answers) noexcept {
            for (size_t i = 0; i < count; i++)
                answers[i] = static_cast<Pasture *>(self)->smells(asked[i]);
        };
        must(copse_attach(client.get(), &def, &world));
        flee = copse_name_of(world, "Flee");
    }

    copse_actor add_animal(const char *name, copse_vec3 position, copse_vec3 velocity = {})
    {
        copse_actor_def def = copse_default_actor_def();
        def.id = animals.size() + 1;
        def.name = name;
        def.position = position;
        copse_actor actor;
        must(copse_add_actor(world, &def, &actor));
        animals.push_back({name, actor, position, velocity, 0, 0});
        return actor;
    }

    void add_sheep(const char *name, copse_vec3 position, copse_actor wolf)
    {
        copse_actor sheep = add_animal(name, position);
        copse_agent_def mind = copse_default_agent_def();
        mind.tree = copse_name_of(world, "sheep");
        must(copse_add_agent(world, sheep, &mind));
        must(copse_set_actor(world, sheep, copse_name_of(world, "Wolf"), wolf));
    }

    void play(int frame)
    {
        for (Animal &animal : animals)
            move(animal);
        uint32_t count = static_cast<uint32_t>(animals.size());
        must(copse_set_positions(world, 0, count, &animals[0].position.x, sizeof(Animal)));
        must(copse_tick(world, step));
        for (const copse_event &event : copse_events(world)) {
            Animal &animal = animals[event.actor.slot];
            std::printf("%2d %s: %s %s\n", frame, animal.name, copse_event_kind_name(event.kind),
                        copse_name_text(world, event.name));
            if (event.kind == COPSE_EVENT_START && event.name == flee)
                begin_flight(animal, event);
        }
    }

  private:
    void must(copse_status status) const
    {
        if (status != COPSE_OK)
            throw std::runtime_error(copse_error_text(client.get()));
    }

    bool smells(const copse_question &question) const noexcept
    {
        copse_value whom;
        if (copse_get_key(world, question.actor, copse_param_key(world, question.node, "whom"), &whom) || !whom.is_set)
            return false;
        copse_vec3 from = animals[question.actor.slot].position, to = animals[whom.actor.slot].position;
        return std::hypot(to.x - from.x, to.y - from.y) < copse_param_number(world, question.node, "within", 0);
    }

    void begin_flight(Animal &sheep, const copse_event &start) const
    {
        float speed = static_cast<float>(copse_param_number(world, start.node, "speed", 1));
        sheep.velocity = {0, std::copysign(speed, sheep.position.y), 0};
        sheep.seconds_left = copse_param_number(world, start.node, "seconds", 1);
        sheep.flight = start.run;
    }

    void move(Animal &animal) const
    {
        animal.position.x += animal.velocity.x * step;
        animal.position.y += animal.velocity.y * step;
        if (animal.flight && (animal.seconds_left -= step) <= 0) {
            must(copse_finish(world, animal.actor, animal.flight, COPSE_SUCCESS));
            animal.velocity = {};
            animal.flight = 0;
        }
    }

    std::unique_ptr<copse_client, void (*)(copse_client *)> client{nullptr, copse_disconnect};
    copse_world *world = nullptr; // The client owns it.
    copse_name flee = 0;
    std::vector<Animal> animals; // By slot: none is ever removed.
};

} // namespace

int main()
{
    try {
        Pasture pasture;
        copse_actor wolf = pasture.add_animal("wolf", {0, 0, 0}, {4, 0, 0});
        pasture.add_sheep("Dolly", {8, 1, 0}, wolf);
        pasture.add_sheep("Molly", {14, -2, 0}, wolf);
        pasture.add_sheep("Polly", {10, 30, 0}, wolf);
        for (int frame = 1; frame <= 20; frame++)
            pasture.play(frame);
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
