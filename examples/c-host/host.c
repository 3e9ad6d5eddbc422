// A C host with a frame loop. It runs two worlds, each in its own state on its own thread.
#include <pthread.h>
#include <stdio.h>

#include "libgame.h"

enum { WORLDS = 2, FRAMES = 600, FRAMES_PER_SECOND = 60 };

typedef struct World {
    int balls, bounces, sounds;
    int status;
    pthread_t thread;
} World;

static int play_sound(lua_State *state) {
    World *world = lua_touserdata(state, lua_upvalueindex(1));
    luaL_checkstring(state, 1);
    world->sounds++;
    return 0;
}

// Runs in a protected call, so any step may raise a Lua error.
static int play(lua_State *state) {
    World *world = lua_touserdata(state, 1);
    luaL_openlibs(state);
    lua_getglobal(state, "require");
    lua_pushliteral(state, "game");
    lua_call(state, 1, 1);
    int game = lua_gettop(state);

    lua_pushlightuserdata(state, world);
    lua_pushcclosure(state, play_sound, 1);
    int sound = lua_gettop(state);

    for (int ball = 1; ball <= world->balls; ball++) {
        lua_getfield(state, game, "spawn");
        lua_pushinteger(state, ball);
        lua_call(state, 1, 0);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        lua_getfield(state, game, "update");
        lua_pushnumber(state, 1.0 / FRAMES_PER_SECOND);
        lua_pushvalue(state, sound);
        lua_call(state, 2, 1);
        world->bounces += (int)lua_tointeger(state, -1);
        lua_pop(state, 1);
    }
    return 0;
}

static void *run_world(void *argument) {
    World *world = argument;
    lua_State *state = luaL_newstate();
    if (state == NULL) return NULL;
    lua_pushcfunction(state, play);
    lua_pushlightuserdata(state, world);
    world->status = lua_pcall(state, 1, 0, 0);
    if (world->status != LUA_OK) fprintf(stderr, "%s\n", lua_tostring(state, -1));
    lua_close(state);
    return NULL;
}

int main(void) {
    World worlds[WORLDS];
    for (int i = 0; i < WORLDS; i++) {
        worlds[i] = (World){.balls = 10 * (i + 1), .status = LUA_ERRMEM};
        if (pthread_create(&worlds[i].thread, NULL, run_world, &worlds[i]) != 0) return 1;
    }
    int failed = 0;
    for (int i = 0; i < WORLDS; i++) {
        pthread_join(worlds[i].thread, NULL);
        failed |= worlds[i].status != LUA_OK;
        printf("%d balls: %d bounces, %d sounds\n", worlds[i].balls, worlds[i].bounces, worlds[i].sounds);
    }
    return failed;
}
