-- A game in the style of a beginner's script: global functions and state, and entities that come and go.
scale = tonumber(arg and arg[1]) or 1
random = require "lib.random"

WIDTH, HEIGHT, GRAVITY = 640, 480, 0.25
bullets, enemies, sparks = {}, {}, {}
score, spawned = 0, 0

function spawnEnemy()
  local enemy = {}
  enemy.position = { x = random.int(0, WIDTH), y = 0 }
  enemy.velocity = { x = random.int(-4, 4) / 2, y = random.int(2, 6) }
  enemy.health = 2
  if random.int(1, 5) == 1 then enemy.shield = { strength = 2, owner = enemy } end
  table.insert(enemies, enemy)
end

function explode(position, count)
  for _ = 1, count do
    table.insert(sparks, {
      position = { x = position.x, y = position.y },
      velocity = { x = random.int(-8, 8) / 4, y = random.int(-12, 0) / 4 },
      color = { 1, random.float(), 0 },
      life = random.int(4, 12),
    })
    spawned = spawned + 1
  end
end

function move(entity)
  entity.position = { x = entity.position.x + entity.velocity.x, y = entity.position.y + entity.velocity.y }
end

function touches(a, b)
  return math.abs(a.position.x - b.position.x) < 24 and math.abs(a.position.y - b.position.y) < 24
end

function damage(enemy)
  if enemy.shield then
    enemy.shield.strength = enemy.shield.strength - 1
    if enemy.shield.strength == 0 then enemy.shield = nil end
  else
    enemy.health = enemy.health - 1
  end
  explode(enemy.position, enemy.health == 0 and 60 or 20)
end

function updateBullets()
  for i = #bullets, 1, -1 do
    local bullet = bullets[i]
    move(bullet)
    for _, enemy in ipairs(enemies) do
      if not bullet.spent and enemy.health > 0 and touches(bullet, enemy) then
        damage(enemy)
        bullet.spent = true
      end
    end
    if bullet.spent or bullet.position.y < 0 then table.remove(bullets, i) end
  end
end

function update(frame)
  if frame % 6 == 0 then spawnEnemy() end
  table.insert(bullets, { position = { x = random.int(0, WIDTH), y = HEIGHT }, velocity = { x = 0, y = -40 } })
  updateBullets()
  for i = #enemies, 1, -1 do
    move(enemies[i])
    if enemies[i].health == 0 then score = score + 10 end
    if enemies[i].health == 0 or enemies[i].position.y > HEIGHT then table.remove(enemies, i) end
  end
  local alive = {}
  for _, spark in ipairs(sparks) do
    move(spark)
    spark.velocity.y = spark.velocity.y + GRAVITY
    spark.life = spark.life - 1
    if spark.life > 0 then alive[#alive + 1] = spark end
  end
  sparks = alive
end

for frame = 1, math.ceil(12000 * scale) do update(frame) end
print(string.format("score %d sparks %d", score, spawned))
